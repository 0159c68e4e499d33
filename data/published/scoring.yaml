# Matter of Stats (2014), "Why AFL handicap-adjusted game margins are Normal".
# `error` is the study's rounding plus, for simulated figures, twice their standard error.
sample: {first_day: 2000-03-08, last_day: 2014-06-22, matches: 2763}
claims:
  home_conversion: {label: Home conversion, value: 0.536, error: 0.0005, widest: 0.03, portable: true}
  away_conversion: {label: Away conversion, value: 0.535, error: 0.0005, widest: 0.03, portable: true}
  home_dispersion: {label: Home dispersion, value: 228.9, error: 0.05, widest: 100000, portable: true}
  away_dispersion: {label: Away dispersion, value: 220.2, error: 0.05, widest: 100000, portable: true}
  home_shots: {label: Home scoring shots, value: 26.7, error: 0.05}
  away_shots: {label: Away scoring shots, value: 24.4, error: 0.05}
  correlation: {label: Correlation of scoring shots, value: -0.36, error: 0.005}
  mean: {label: Mean margin, value: 8.6, error: 0.12}
  sd: {label: Standard deviation of the margin, value: 35.9, error: 0.1}
  skewness: {label: Skewness of the margin, value: 0.008, error: 0.005}
  kurtosis: {label: Kurtosis of the margin, value: 3.039, error: 0.01}
  home_win: {label: Chance of a home win, value: 0.589, error: 0.0015}
  sd_15: {label: Standard deviation at 15 shots each, value: 27, error: 0.9}
  sd_40: {label: Standard deviation at 40 shots each, value: 45, error: 1.1}
  draw_15: {label: Chance of a draw at 15 shots each, value: 0.015, error: 0.003}
  draw_25: {label: Chance of a draw at 25 shots each, value: 0.0109, error: 0.0021}
  draw_35: {label: Chance of a draw at 35 shots each, value: 0.0095, error: 0.002}
  mismatch_draws: {label: Extra draws in 100 at 25 v 20 over 35 each, sign: 1}
