# Whom a paper credits when its data come in each format.
squiggle: Squiggle (squiggle.com.au)
squiggle_tips: the tipsters whose forecasts Squiggle collects
fitzroy_afl: the AFL, through the fitzRoy package
fitzroy_afltables: AFL Tables (afltables.com)
afltables_page: AFL Tables (afltables.com)
bg3: AFL Tables (afltables.com)
chains_csv: the AFL and Champion Data
chains_json: the AFL and Champion Data
aussportsbetting: Australia Sports Betting (aussportsbetting.com)
wyscout_public: the public data set of Pappalardo and Massucco (CC BY 4.0, https://doi.org/10.6084/m9.figshare.c.4415000)
wyscout: Wyscout
statsbomb: StatsBomb
opta: Opta
statsperform: Stats Perform
sportec: Sportec Solutions and the DFL
