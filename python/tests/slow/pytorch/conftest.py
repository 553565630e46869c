from pathlib import Path

import pytest

DATA = Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def workbook(site):
    import cuda_workbook

    return cuda_workbook


@pytest.fixture(scope="session")
def data():
    return DATA


@pytest.fixture(scope="session")
def right(workbook):
    return workbook.load("right", [str(DATA / "right.cu")], extra_ldflags=["-lcublas"])


@pytest.fixture(scope="session")
def wrong(workbook):
    return workbook.load("wrong", DATA / "wrong.cu")


@pytest.fixture(autouse=True)
def seed():
    import torch

    torch.manual_seed(0)
