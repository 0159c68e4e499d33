"""What the laws of the games fix."""

# Australian football
GOAL_POINTS = 6
QUARTERS = 4

# Soccer: the standard pitch that every provider's positions are mapped onto, in metres
PITCH_LENGTH, PITCH_WIDTH = 105, 68
HALF_LENGTH, HALF_WIDTH = PITCH_LENGTH / 2, PITCH_WIDTH / 2
