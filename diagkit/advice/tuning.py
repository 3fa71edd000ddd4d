"""Every tuned number behind the advice, with its meaning.

They were set on the public tables of benchmarks/advice.py and the generated problems of
benchmarks/verdicts.py. m is the number of rows. A ratio of errors is usually given as its
logarithm, so 0.1 means about 10%.
"""

# ---- Folds

FEW_ROWS, FOLDS_FOR_FEW = 500, 10
"""Up to so many rows, there are so many folds, unless the model is slow or the table wide."""
ENOUGH_IF_SLOW, ENOUGH_CV_ROWS, ENOUGH_IF_QUICK = 2000, 4000, 20_000
"""A large table's folds stop once so many rows have been scored, by the speed of the model…"""
ENOUGH_OF_A_CLASS = 100
"""…and so many of the rarest class."""
MANY_CLASSES = 5
"""With this many classes, no model is quick."""
CURVE_SHARES, SLOW_CURVE_SHARES = (0.15, 0.3, 0.5, 0.75), (0.2, 0.45)
"""The smaller sizes on the learning curve, as shares of a fold's training rows."""

# ---- Candidates

LAMS = (1000, 300, 100, 30, 10, 3, 1, 0.3, 0.1, 0.01)
"""The λs tried with the course's polynomials."""
TINY_LAMS = (1e-3, 1e-4, 1e-5)
"""Regression also gets these, which cost it nothing."""
MANY_ROWS, COARSE_LAMS = 3000, (1000, 100, 10, 1, 0.1)
"""Classification on more rows than this gets only these…"""
WEAKEST = 2500
"""…and on fewer, no λ under both 1 and WEAKEST/m²."""
NEAR_STEPS = (0.01, 0.1, 0.3, 3, 10)
"""Multiples of the model's own λ, tried where they fall outside the grid."""
OTHER_LAMS, OTHER_STEPS = (0.01, 0.1, 1, 10, 100, 1000), (0.01, 0.1, 0.3, 3, 10, 100)
"""For anyone else's penalty: these values, and these multiples of its own."""
PAIRED_LAMS = (0.1, 1, 10, 100)
"""Those tried with other features, in anyone else's linear model."""
MAX_TERMS, MAX_CELLS = 350, 40_000_000
"""No candidate has more terms, or more rows × terms. One that seldom wins gets half the terms…"""
FEW_TERMS = 130
"""…and no more of them than rows, unless that is under this."""
EVERY_DEGREE, HIGHEST_DEGREE = 6, 12
"""Every lower degree is tried up to the first, and the even ones up to the second."""
KEPT_PARTS = (2, 4, 10)
"""Fewer features keeps a half, a quarter or a tenth of the columns…"""
HANDFUL, HANDFUL_PART = 5, 30
"""…or one in thirty, up to five."""
CURVES = {"degree": 3, "products": False, "damping": 4}
"""A gentle polynomial: a curve for each column."""
PAIRS = {"degree": 2, "damping": 40}
"""Products of pairs, or on a wide table…"""
BEST_PAIRS = {"degree": 2, "damping": 4, "keep": 15}
"""…those of its best columns."""
DAMPING_BY_DEGREE = {3: 4, 4: 4, 6: 2, 9: 2}
"""Higher degrees, for tables of few columns."""
STANDARD = 3
"""Values need no scaling if their mean is under this, and their deviation this near 1."""
SKEWED = 1
"""The logarithm of a target is tried if it is skewed by more than this."""
HELPS = 0.02
"""A remedy helps if it removes this share of the error."""
ROUNDS_OF_REMEDIES = 2
"""So many more remedies may be laid on top of the best."""

# ---- Other people's knobs

DEPTHS, BOOSTED_DEPTHS = (None, 12, 8, 5, 3, 2, 1), (8, 5, 3, 2, 1)
LEAF_ROWS, NEIGHBOUR_COUNTS = (1, 2, 5, 10, 20, 50), (1, 3, 5, 10, 20, 40, 80)
FEW_COLUMNS, COLUMN_STEP = 0.33, 2
"""If a forest's splits see most columns, they get this share; if not, so many times more."""
USUAL_LEAVES, USUAL_TREES, ENOUGH_PASSES = 31, 100, 1000
"""A model with under half of one of these is tried with it."""
RATE_STEP, USUAL_RATE = 3, 0.1
"""A learning rate is multiplied and divided by the first, and tried at the second."""
GAMMA_STEPS = (0.2, 4)
"""A kernel's gamma is tried at these multiples of the usual."""
SMALL_NETWORK = 25
"""A network with fewer units in a layer is tried with this many."""

# ---- Slow models

SLOW_ROWS, SLOW_CELLS = 3000, 100_000
"""On a larger table than this, any model without a shortcut is slow."""
HEAT_ROWS, HEAT_CV_ROWS = 2000, 200
"""A heat trains on at most so many rows. It has two folds, or one with so many cv rows."""
HOPE = 1
"""Its winner goes on if, with this many standard errors added to its gain, it would help."""

# ---- Other kinds of model

TREES = {"learning_rate": 0.2, "l2_regularization": 1.0, "early_stopping": False}
"""Boosted trees usually have these settings…"""
ROUNDS, ROUNDS_FOR_MANY, MANY_FOR_TREES = 60, 30, 10
"""…and so many rounds, or so many for more classes than this."""
SMALL_TREE_ROWS = 1000
"""On fewer rows than this they are…"""
SMALL_TREES = TREES | {"max_iter": 25, "max_leaf_nodes": 8, "min_samples_leaf": 5, "max_bins": 64}
"""…small, if they only serve as a reference…"""
SLOW_TREES = {"max_iter": 60, "max_depth": 3, "min_samples_leaf": 10}
"""…and otherwise slow and shallow."""
STEADY_DEGREE, STEADY_COLUMNS = 3, 2
"""A higher degree on more columns does worse on new rows than its folds suggest, so is left out."""
FOREST_TREES, FOREST_SHARE = 50, {"regression": 0.7, "classification": 0.5}
"""Extra trees: how many, and the share of the columns that each split sees…"""
FOREST_CELLS = 400_000
"""…if the rows × columns of all the folds are no more than this."""
KERNEL_C, KERNEL_ROWS = 5, 2000
"""A kernel machine's C, and the most rows that it is tried on."""
WIDEST = 60
"""Of more columns than this, those that correlate most with the target go to trees and kernels."""
OWN_IN_AVERAGE = 1.15
"""The user's model joins the average if its error is within so many times the best other's."""
VOTES = 8
"""In an average each model has one vote, and so many more are shared out."""
AVERAGE_CLEAR, OTHER_KIND_CLEAR, OVER_A_LINE = 0.3, 1.0, 0.5
"""The standard errors by which an average must lead the best single model; and by which another
kind must lead the user's model, and the best change to it if that is linear."""

# ---- Evidence

CLEAR = 1.6
"""A gain counts when it is this many standard errors…"""
LEAST_GAIN, SURE_GAIN = 0.01, 0.6
"""…but never under the first, and always over the second."""
SCARCE_ROWS = 300
"""The cautions about gaps apply in full up to so many rows, and then fade as 1/m."""
GAP_RISK = 0.1
"""This share of a candidate's gap is added to its error."""
WIDER_GAP = 0.3
"""A step that widens the gap must gain up to this much more."""
CONFIDENCE_RISK, LEAST_LAM = 5, 1e-4
"""Under log loss, CONFIDENCE_RISK/(m√λ) is added too, with λ no less than LEAST_LAM."""
PICKING, UNTAMED = 0.8, 0.6
"""Over √m: the distrust of picked columns, and of an untamed polynomial."""
PER_CHANGE = 0.002
"""Of two equal candidates, the one with fewer changes wins."""
MOST_DOUBT = 0.4
"""Among clear gains, doubt counts against a candidate up to this."""
LUCK_DRAWS = 200
GAIN_REACH = 1.645 * 1.5
"""A gain's interval reaches this many standard errors: 90%, widened as folds share rows…"""
GAIN_WOBBLE = 3
"""…and this times the gain over √m, as the final fit is one more draw."""

# ---- The forecast

GROWTH = 4
"""More examples means this many times the rows."""
USUAL_SLOPE, PER_LEAD, PER_LEARNT = 0.054, 0.6, 0.027
"""For trees and neighbours, log error usually falls with log rows by the first; plus the second
times the gap's share of J_cv times the best model's lead; plus the third times that model's lead
over the baseline…"""
MOST_LEAD, MOST_LEARNT, STEEPEST = 0.35, 2.5, 0.7
"""…which count up to the first two of these. No slope is steeper than the third."""
RECENT, RECENT_WEIGHT = 0.4, 0.7
"""The learning curve from this share of the rows on has this weight in the measured slope."""
TRUSTED_ROWS, SLOPE_KEPT = 375, 0.9
"""At so many rows the measured slope counts as much as the usual one. So much of it carries on…"""
FLATTENING = 5
"""…and it has halved once log rows has grown by this."""
FASTEST_FALL = 3
"""No error falls faster than rows to this power."""
CHANGE_DOUBT = 0.8
"""A forecast change is doubted by this share of itself…"""
LINE_DOUBT, SLOPE_DOUBT = 0.3, 2.5
"""…and by this over √m for each unit of log rows: for a linear model, and for another."""
HOPE_REACH = 1.3
"""The interval of the gain from more rows reaches this much further up than down."""
WIDEST_GAP, DRAW_DOUBT, MOST_DRAW_DOUBT = 2, 5, 0.5
"""One fit differs from the average by its gap (up to WIDEST_GAP) times DRAW_DOUBT/√m (capped)."""
FREE_DRAW_DOUBT = 3.3
"""A fit of trees or neighbours differs by this over √m as well, whatever its gap."""

# ---- The verdict

MATTERS, MATTERS_IF_FEW = 0.05, 2
"""An error is high if it is above the reference by MATTERS + MATTERS_IF_FEW/√m…"""
SURELY = 1.8
"""…and by this many standard errors."""
BLOWN_GAP, BLOWN_LEAD = 2, 0.3
"""It is also high if it is this many times J_train, and this far above the reference."""
NEAR, NEAR_AT_MOST = 0.1, 0.35
"""It is fine if surely within NEAR more than what matters, and within NEAR_AT_MOST."""
STEADY = 0.5
"""An error is never fine if its own standard error is over this share of it."""
TINY = 0.01
"""An error, or for classes a difference, under this share of the baseline is next to nothing."""
SIGNAL = 0.7
"""Something was learnt if an error is under the baseline by this share over √m."""
GOAL_SLACK = 1.3
"""With a goal, an error this many times as large is plainly over it."""
FITS_ITS_ROWS = 0.85
"""A model whose J_train is under this share of a reference's error has no bias."""
NARROW = 1.35
"""One whose J_cv is under this many times J_train has no variance."""
BIAS_SHARE, VARIANCE_SHARE = 0.3, 0.28
"""Otherwise a fault counts if it makes up this share of the excess error."""
RARE = 0.2
"""A class with under this share of the rows is rare."""
WIDEST_SHIFT, SHIFT_SHARE = 6, 0.7
"""If moving the log odds by up to the first removes this share of the excess, the fault is that."""
WORTH_MENTION = 0.1
"""The report mentions more rows, or another kind of model, if it would gain this share."""

# ---- Warnings

LEAK_ROWS = 3000
"""Leaks are looked for among so many rows."""
TEXT_ID = 0.9
"""Text is an id if this share of its values differ."""
GIVES_AWAY = {"regression": 0.02, "classification": 0.15}
"""A column is suspect if it leaves under this share of the target unexplained…"""
EXACTLY = {"regression": 0.0005, "classification": 0.01}
"""…and is surely a leak under this share…"""
OTHERS_EXACT = 0.02
"""…unless the other columns leave under this share too."""
FAR_WORSE, FAR_WORSE_FOR_CLASSES = 4, 0.35
"""A suspect is a leak if the others leave so many times as much, or for classes this share…"""
OTHERS_USELESS = 0.9
"""…but less than this. If they predict nothing, it may just be the one column that matters."""
FEW_VALUES = 30
"""Of only two columns that measure a class, a suspect must take fewer values than this."""
LEAK_LAMS = (0.1, 10)

# ---- Error analysis. Tuned on tables like those of benchmarks/analysis.py

ROUNDING = 1e-9
"""A difference under this share of a number is taken for rounding."""
ROWS_FOR_SLICES, ROWS_FOR_SUSPECTS = 50, 20
"""Fewer held-out rows cannot say what is usual."""
ROWS_SEARCHED, CELLS_SEARCHED = (1000, 5000), 250_000
"""Slices are sought in a sample of about so many cells, within these numbers of rows."""
COLUMNS_SEARCHED, COLUMNS_SCREENED = 60, 12
"""Of a table with more columns than the first, only the second many numbers are searched."""
CUTS, RANGE_WIDTHS = 19, (2, 3, 4, 6)
"""A number is cut at so many quantiles, and a range spans so many cuts."""
FEW_LEVELS = 12
"""A number with no more values than this may be a code."""
SMALLEST_SLICE, LARGEST_SLICE, FEWEST_IN_SLICE = 0.02, 0.55, 8
"""A slice holds between these shares of the rows searched, and at least so many."""
BEAM = 6
"""A second condition is sought for the best condition of so many columns…"""
SECOND_COST, SECOND_FACTOR = 5, 1.08
"""…and must add the first to z², and then multiply it by the second."""
PARTS, PARTS_TO_CONFIRM = 5, 2
"""The rows are dealt into parts, of which some are kept from each search…"""
CONFIRMED = 1.9
"""…and there a slice must do worse by so many standard errors."""
STANDS_OUT = 4.2
"""On all the rows, those that suggested it included, it must do worse by so many."""
EFFECT = 0.6
"""Its rows must be more surprising than the others by so many of their standard deviations."""
CLEARLY_WORSE, PLAINLY_WORSE = 1.3, 1.15
"""Its mean loss, and its mean miss, must be so many times those of the other rows…"""
MOSTLY_NEW, MOST_SLICES = 0.6, 4
"""…and this share of its rows in none of the slices before it, of which there are only a few."""
TAIL = 0.02
"""This share of the residuals, at each end, is clipped."""
ROWS_TO_CALIBRATE = 100
"""A class predicted this often has its own chance of a mistake at each level of confidence."""
MISTAKE_CHANCES = (0.02, 0.5)
"""In weighing a mistake, its chance is held between these."""
FAR_TARGET = 4
"""A quantity is suspect so many standard deviations from its prediction."""
BULK, LEAST_DEVIATION = 0.75, 0.02
"""The deviation is judged by this share of the misses, and is at least this share of y's."""
ROWS_IN_BAND, MOST_BANDS = 100, 10
"""It is judged apart in bands of like predictions, since large targets often miss by more."""
WILD_PREDICTION = 0.25
"""A prediction is wild if this share of its miss lies beyond every target."""
DOUBTED = 0.2
"""A label that leads the next class by less than this gets a second opinion…"""
NEIGHBOURS, PAIRS_COMPARED = 15, 15_000_000
"""…from so many neighbours, found by comparing at most so many pairs of rows…"""
COLUMNS_FOR_NEIGHBOURS, FAR_OUT = 300, 3
"""…on so many numbers, held within so many standard deviations."""
ROWS_TO_BLEND = 1000
"""The second opinion's weight is fitted on so many rows."""
LIKELIER = 1.5
"""A label is suspect only if another class is so many times as likely."""
SUSPECTS_KEPT = 0.9
"""This share of the labels that seem wrong is listed, since the last are the least sure."""
