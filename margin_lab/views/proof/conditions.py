"""Why a theorem of [BS] does not apply to a distribution. Each function returns "" if it does."""

import core


def needs_lower_control(P: core.MarginDistribution) -> str:
    if P.has_lower_control:
        return ""
    return (
        "This step needs lower control, and a critical noise region breaks it. Under More "
        "settings, remove that region or give it a depth below 1."
    )


def needs_positive_gamma(P: core.MarginDistribution) -> str:
    """It needs lower control too."""
    if P.has_lower_control and P.gamma == 0:
        return (
            "At γ = 0 the far term does not depend on r, so there is nothing to balance, and the "
            "theorem's conditions never hold. Raise γ. The bound for a given r still holds."
        )
    return needs_lower_control(P)
