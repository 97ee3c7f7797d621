"""How many decimals a currency has, by ISO 4217."""

_NONE = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF"
_THREE = "BHD IQD JOD KWD LYD OMR TND"
_FOUR = "CLF UYW"


def decimals(currency: str) -> int:
    """Return the digits after the point in a sum of this currency. Most have two."""
    unusual = {0: _NONE, 3: _THREE, 4: _FOUR}
    return next((count for count, codes in unusual.items() if currency in codes.split()), 2)
