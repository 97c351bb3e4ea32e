"""What the views' caches keep alive."""

import gc
import weakref

from core.distributions import user_field
from core.integrals.mesh import build_mesh
from core.margins import pixel_tails
from tests.margin_lab.views.every import frame_key_of


def test_a_typed_eta_s_tables_are_freed_although_caches_keep_it_as_a_key(monkeypatch):
    fields = []

    def build_small_mesh(field, _size):
        fields.append(weakref.ref(field))
        return build_mesh(field, size=32)

    monkeypatch.setattr(user_field, "build_mesh", build_small_mesh)
    gc.disable()  # A worker may go long without a full collection.
    try:
        for page in ("histogram", "trees", "near_far", "") * 3:
            eta = f"0.5%2Bx2/{3.0123 + len(fields)}"
            address = f"/{page}?boundary=formula&n=50&eta={eta}"
            assert frame_key_of(address, 0).frame()["charts"]
        alive = [field for field in fields if field()]
    finally:
        gc.enable()
    assert len(fields) == 12
    assert alive == fields[-user_field.KEPT_FIELDS :]


def test_the_large_tables_of_a_compared_view_fit_the_budget_together(monkeypatch):
    """Otherwise each move of t would build them again."""
    address = "/margins?view=exponents&boundary=formula&eta=0.5%2Bx2/3.1&pin=1&a.eta=0.5%2Bx1/3.1"
    frame_key_of(address).frame()
    monkeypatch.setattr(user_field, "build_mesh", None)
    monkeypatch.setattr(pixel_tails, "SignalSample", None)
    assert frame_key_of(f"{address}&t=0.5&a.t=0.4&epsilon=0.3").frame()["charts"]
