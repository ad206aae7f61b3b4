import subprocess

from agents.processes.helpers import running_main_of


def test_a_helper_prefers_this_copy_of_rota_to_an_installed_one(tmp_path, monkeypatch):
    for copy in ("this", "installed"):
        (tmp_path / copy).mkdir()
        (tmp_path / copy / "which.py").write_text(f"def main(): print({copy!r})")
    monkeypatch.setattr("agents.processes.helpers._ROOT", str(tmp_path / "this"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    assert subprocess.check_output(running_main_of("which")) == b"this\n"
