"""Where a figure becomes a finding. Shares of games won are as between two players, where equals win a half."""

CONFIDENCE = 0.95
WITNESSES = 3  # leagues that must have measured a figure, before it counts as a flaw or a difference

# Something dominates if it is so much of what winners use, and a player who keeps it to a sideline is held down.
# Every army has a first force and guards, so the unit of those is much of it even in a fair game, and the others less.
# A choice is all or nothing, and a fair game may well have one that is right two times in three.
MOST = {"first unit": 0.55, "unit": 0.35, "amount": 0.75, "choice": 0.85}
SIDELINE = {"first unit": 0.5, "unit": 0.25, "amount": 0.4, "choice": 0.4}
HELD_DOWN = 0.35
# The more of one unit winners field, the less that player must lose: one all-in rush is no real alternative.
# These are shares of the winners' armies, and for each the share won under which that player is held down.
FIELDED = (0.35, 0.6, 0.75)
HELD_AT = (0.22, HELD_DOWN, 0.45)

# Something is never worth its price if winners do without it, and the best strategy with it loses to them.
RARE = 0.05
OUTCLASSED = 0.35
# An upgrade also is if it surely adds less than this to the share won by the best strategy with it.
LEAST_GAIN = 0.05
# So many matches, in all leagues together, must have looked for such a strategy. A choice needs no build order.
LEAST_SEARCH = {"unit": 600, "upgrade": 600, "amount": 600, "choice": 200}

LOPSIDED = 0.08  # from an even game, for a faction or a seat: a little more than White has in chess
LEAST_CHANGE = 0.04  # in a share; a smaller difference is not worth a designer's time, however sure it is
LEAST_CHANGE_OF_EDITED = 0.02  # in the strength of what the designer has changed, who wants to hear of it
LEAST_CHANGE_OF_LENGTH = 0.05  # of the earlier length

# A proposal must reach these, so that another league's luck does not bring the flaw back.
MENDED_MARGIN = 0.1  # in use and in games won, from the line of a dominance
CONFIRMED_MARGIN = 0.05  # the same in the fresh leagues, which have the noise of their own search
DRIVEN_OUT = 0.1  # of use; what dominated should stay above this
MENDED_USE = 0.15  # of what was unused
NEARLY_WITH = 0.44  # an unused subject whose best strategy wins so much is no flaw worth mending
NEARLY_GAIN = 0.52  # unless it is an upgrade that takes that strategy no further from an even game
MENDED_WITH = 0.5
MENDED_EDGE = 0.02
