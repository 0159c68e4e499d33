# Meyer, Forbes and Clarke (2006), on four matches of 2004.
# For a conclusion, the value is 1 if the study found the effect and 0 if not, and ours is the share
# of four-match samples that find it: they agree if clearly most samples side with the study.
conclusions:
  measures by period: &absent {label: Measures differ by period, value: 0, shown: Not found, error: 0.5, portable: true}
  transitions by period: {<<: *absent, label: Transitions differ by period}
  transitions by match: {<<: *absent, label: Transitions differ by match}
  time by match: {<<: *absent, label: Time differs by match}
  distance by match: {<<: *absent, label: Distance differs by match}
  speed by match: &found {<<: *absent, label: Speed differs by match, value: 1, shown: Found}
  second order, additive: {<<: *absent, label: Second-order dependence}
  not exponential: {<<: *found, label: Times are not exponential}
  time on previous state: {<<: *found, label: Time depends on the previous state}
  distance on previous state: {<<: *found, label: Distance depends on the previous state}
  speed on previous state: {<<: *found, label: Speed depends on the previous state}
# For an estimate, `error` is about twice the standard error that four matches give it.
estimates:
  centre_bounce to ball_up: &move {label: Centre bounce to ball-up, value: 0.13, error: 0.06, widest: 0.25}
  centre_bounce to handball: {<<: *move, label: Centre bounce to handball, value: 0.48, error: 0.09}
  centre_bounce to kick: {<<: *move, label: Centre bounce to kick, value: 0.39, error: 0.09}
  skewness of time: &skewness {label: Skewness of time, value: 2.4, error: 0.5, widest: 1.5}
  skewness of distance: {<<: *skewness, label: Skewness of distance, value: 0.85, error: 0.1}
  skewness of speed: {<<: *skewness, label: Skewness of speed, value: 2.51}
  kick_in time and distance: {label: Correlation of kick-ins’ time and distance, sign: -1}
  all time lag 2: &serial {label: Autocorrelation of time at lag 2, value: 0.05, error: 0.04, widest: 0.1}
  all distance lag 1: {<<: *serial, label: Autocorrelation of distance at lag 1, value: -0.07}
  all speed lag 1: {<<: *serial, label: Autocorrelation of speed at lag 1, value: -0.05}
  all speed lag 2: {<<: *serial, label: Autocorrelation of speed at lag 2, value: 0.12}
  kick time lag 1: {<<: *serial, label: Autocorrelation of kicks’ time, value: -0.15, error: 0.05}
  kick speed lag 1: {<<: *serial, label: Autocorrelation of kicks’ speed, value: 0.1, error: 0.05}
