"""Where a figure becomes a finding. Shares of games won are as between two players, where equals win a half."""

CONFIDENCE = 0.95
WITNESSES = 3  # leagues that must have measured a figure, before it counts as a flaw or a difference

# A unit dominates if it is most of what winners field, and a player who keeps it to a sideline is held down.
# A choice is all or nothing, and a fair game may well have one that is right two times in three.
MOST = {"unit": 0.6, "amount": 0.75, "choice": 0.85}
SIDELINE = 0.4
HELD_DOWN = 0.35
# The more of one unit winners field, the less that player must lose: one all-in rush is no real alternative.
# At 75% of their armies a share of 45% won is enough.
SLOPE = 2 / 3

# Something is never worth its price if winners do without it, and the best strategy with it loses to them.
RARE = 0.05
OUTCLASSED = 0.35
# So many matches, in all leagues together, must have looked for such a strategy. A choice needs no build order.
LEAST_SEARCH = {"unit": 600, "upgrade": 600, "amount": 600, "choice": 200}

LOPSIDED = 0.08  # from an even game, for a faction or a seat: a little more than White has in chess
LEAST_CHANGE = 0.04  # in a share; a smaller difference is not worth a designer's time, however sure it is
LEAST_CHANGE_OF_LENGTH = 0.05  # of the earlier length

# A proposal must reach these, so that another league's luck does not bring the flaw back.
MENDED_HELD = 0.44
MENDED_USE = 0.15  # under MOST for a dominance, and above nothing for what was unused
MENDED_MARGIN = 0.05  # in use and in games won, from the line of a dominance
MENDED_WITH = 0.5
MENDED_EDGE = 0.02
