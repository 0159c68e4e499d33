# Narayanan, Kosmidis and Dellaportas (2023), on the Premier League of 2013/14.
claims:
  # The study's K(t) - 2t lay between -1.4 and -0.9 s in one match. Its excitation is read as nearly none, 0 to 0.007.
  ripley on the study's clock: {label: "Excess of Ripley’s K at 20 s on the study’s clock", value: -1.15, error: 0.25, widest: 1, portable: true}
  excitation on the study's clock: {label: "Excitation on the study’s clock", value: 0.0035, error: 0.0035, widest: 0.05, portable: true}
  # The study gave no errors for its log densities, so only the signs of their differences are claims.
  gain chain_over_poisson: {label: Gain of the Markov chain over Poisson, sign: 1, portable: true}
  gain scalar_over_chain: {label: Gain of scalar decay over the Markov chain, sign: 1, portable: true}
  gain vector_over_scalar: {label: Gain of vector over scalar decay, sign: 1, portable: true}
  gain matrix_over_vector: {label: Gain of matrix over vector decay, sign: 1, portable: true}
  gain matrix_over_chain: {label: Gain of matrix decay over the Markov chain, sign: 1, portable: true}
  gain more_rules: {label: Gain of 100 rules over 50, sign: 1, portable: true}
  gain shorter_window: {label: Gain of a window of 5 over 10, sign: 1, portable: true}
  gain study_abilities: {label: Gain from team abilities, sign: -1}  # unpooled, where ours are pooled
  home win_to_pass: {label: Home advantage from a win to a pass, sign: 1, portable: true}
  home pass_to_pass: {label: Home advantage from a pass to a pass, sign: 1, portable: true}
  # These depend on the study's shortened clock. The rates are the middles of its 95% intervals.
  alpha: {label: Log strength of excitation, value: 6.30, error: 0.18}
  corner to Pass_S: {label: Decay from a corner to a pass, value: 1.85, error: 0.51}
  corner to Shot: {label: Decay from a corner to a shot, value: 0.30, error: 0.14}
  # The areas are second-hand, from a reader's notes on the paper's figure. The study put the three
  # moving averages between 0.48 and 0.50.
  shot area study: {label: "Area under the ROC curve for home shots", value: 0.67, error: 0.005}
  shot area study less average_5: {label: "Area gained on the average of 5 intervals", sign: 1, portable: true}
  shot area study less average_10: {label: "Area gained on the average of 10 intervals", sign: 1, portable: true}
  shot area study less average_15: {label: "Area gained on the average of 15 intervals", sign: 1, portable: true}
