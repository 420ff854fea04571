import k1batch
import pytest


@pytest.fixture(scope="module", params=["cpu", "cuda"])
def context(request):
    try:
        opened = k1batch.Context(request.param)
    except k1batch.Error as error:
        if error.status not in (40, 41, 43):  # Not built with CUDA, no driver, no device.
            raise
        pytest.skip(str(error))
    with opened:
        yield opened
