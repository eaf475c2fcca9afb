"""What a wheel holds. `.ci/installs` installs one and uses it."""

import zipfile

from hatchling.builders.wheel import WheelBuilder

from advisor import __version__
from tests.install import publishing

SHIPPED = [
    "SKILL.md",
    "advisor-response.schema.json",
    "advisor.toml",
    "examples/decision.md",
    "plugin.toml",
    "references/*.md",
    "scripts/inspect-agent-runtime.sh",
    "scripts/inspect-parent-runtime.sh",
    "scripts/run-advisor.sh",
]


def test_a_wheel_holds_the_package_and_what_install_stages_and_nothing_else(tmp_path):
    source = publishing.copy_of_repository(tmp_path / "source")
    (built,) = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["standard"])
    package = {file for file in (source / "advisor").rglob("*") if file.is_file()}
    shipped = {file for pattern in SHIPPED for file in source.glob(pattern)}
    expected = {str(file.relative_to(source)) for file in package}
    expected |= {f"advisor/shipped/{file.relative_to(source)}" for file in shipped}
    with zipfile.ZipFile(built) as wheel:
        about = f"codex_advisor-{__version__}.dist-info/"
        assert {name for name in wheel.namelist() if not name.startswith(about)} == expected
        assert f"{about}licenses/LICENSE" in wheel.namelist()
