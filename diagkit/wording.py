"""Numbers as people write them."""


def count(number: int, noun: str) -> str:
    """A number with its noun.

    Examples
    --------
    >>> count(1, "row"), count(1200, "class")
    ('1 row', '1,200 classes')
    """
    if number != 1:
        noun += "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}"


def number(value: float) -> str:
    """Three significant digits, without an exponent where people would write none.

    Examples
    --------
    >>> [number(each) for each in (0.012345, 2.0, 2412345.6, 3e-9)]
    ['0.0123', '2', '2,410,000', '3e-09']
    """
    short = f"{value:.3g}"
    return f"{float(short):,.0f}" if 999.5 <= abs(value) < 1e12 else short
