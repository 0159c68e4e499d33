# "Evaluating player contribution - 2nd order", a blog post on Chelsea Women. Its matches are not known.
# It gave two numbers. We read "most of the players" gain as over half, and an order of players that
# "has not changed dramatically" as a rank correlation over 0.8.
claims:
  possible_pairs: {label: Possible pairs of states, value: 484}
  pairs: {label: Pairs that occur, value: 394}
  order matters: {label: "Its premise: log loss saved by second order, ×1,000", sign: 1, portable: true}
  share_gaining: {label: Share of players who gain, sign: 1, floor: 0.5, portable: true}
  rank_correlation: {label: Rank correlation, sign: 1, floor: 0.8, portable: true}
