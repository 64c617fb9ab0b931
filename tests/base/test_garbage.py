import gc

import pytest

from sparmate.base.garbage import seldom_collected


@pytest.mark.parametrize(("own", "inside"), [(700, 50_000), (0, 0), (90_000, 90_000)])
def test_a_programs_own_setting_comes_back_and_a_rarer_one_stays(own, inside):
    before = gc.get_threshold()
    gc.set_threshold(own)
    try:
        with pytest.raises(ZeroDivisionError), seldom_collected():
            assert gc.get_threshold()[0] == inside
            raise ZeroDivisionError
        assert gc.get_threshold()[0] == own
    finally:
        gc.set_threshold(*before)
