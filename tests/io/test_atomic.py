import pytest

from skpointmachine.io.atomic import replacing


def test_an_interrupted_write_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "results"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(path, b"old")]
    with replacing(path) as file:
        file.write(b"new")
    assert path.read_bytes() == b"new"
