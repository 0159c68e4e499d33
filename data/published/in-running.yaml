# Matter of Stats (2017), a post on in-running probability models.
# `error` allows for the study's rounding. Its "about 5 points" is read as 3.5 to 6.5,
# and an interval over 5 points wide cannot tell that from nothing.
sample: {seasons: [2008, 2016], matches: 1786}
example: {date: 2016-10-01, team: Western Bulldogs}
opening: {ratings: 0.39, odds: 0.40}
claims:
  odds pessimism match: {label: "Home pessimism at 15–40% from odds", value: 0.05, error: 0.015, widest: 0.05, portable: true}
  ratings pessimism match: {label: "Home pessimism at 15–40% from ratings", value: 0.05, error: 0.015, widest: 0.05, portable: true}
  odds pessimism quarter 1: {label: "First-quarter pessimism from odds", sign: 1, portable: true}
  ratings pessimism quarter 1: {label: "First-quarter pessimism from ratings", sign: 1, portable: true}
  odds gain: {label: Held-out check loss saved by the odds, sign: 1, portable: true}
  odds example chance: {label: "The Bulldogs’ chance from odds", value: 0.49, error: 0.005}
  ratings example chance: {label: "The Bulldogs’ chance from ratings", value: 0.46, error: 0.005}
  odds example q05: {label: "The Bulldogs’ margin, 5th percentile", value: -57, error: 0.5}
  odds example q25: {label: "The Bulldogs’ margin, 25th percentile", value: -23, error: 0.5}
  odds example q75: {label: "The Bulldogs’ margin, 75th percentile", value: 19, error: 0.5}
  odds example q95: {label: "The Bulldogs’ margin, 95th percentile", value: 50, error: 0.5}
