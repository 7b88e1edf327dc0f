"""Names for the public standings, which nobody can work out without the course's secret."""

import hmac

_COLOURS = (
    *("Amber", "Azure", "Bronze", "Cobalt", "Copper", "Coral", "Crimson", "Emerald"),
    *("Golden", "Indigo", "Jade", "Lilac", "Olive", "Scarlet", "Silver", "Violet"),
)
_TREES = (
    *("Acacia", "Alder", "Aspen", "Baobab", "Beech", "Birch", "Cedar", "Cypress"),
    *("Elm", "Fir", "Ginkgo", "Hazel", "Juniper", "Larch", "Linden", "Magnolia"),
    *("Maple", "Oak", "Palm", "Pine", "Poplar", "Redwood", "Rowan", "Sequoia"),
    *("Spruce", "Sycamore", "Teak", "Walnut", "Willow", "Yew", "Holly", "Mangrove"),
)


def pseudonym(key: str, secret: str | bytes) -> str:
    """Such as `Amber Larch 3f09c2`. One class of 3,000 in about 2,000 has a name twice."""
    secret = secret.encode() if isinstance(secret, str) else secret
    digest = hmac.digest(secret, key.encode(errors="surrogatepass"), "sha256")
    colour, tree = _COLOURS[digest[0] % len(_COLOURS)], _TREES[digest[1] % len(_TREES)]
    return f"{colour} {tree} {digest[2:5].hex()}"
