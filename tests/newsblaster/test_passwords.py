"""No output shows a source's password."""

from newsblaster.config import load_config


def test_no_command_or_page_shows_a_password(empty, publisher):
    publisher.report("ferry")
    base = publisher.base.replace("//", "//me:hunter2@")
    sources = "".join(f'[[sources]]\nname = "A"\nurl = "{base}/{feed}"\n' for feed in ("feed", "missing"))
    (empty.folder / "config.toml").write_text(f'[crawl]\ndelay = 0\n[models]\nimage = "none"\n{sources}')
    commands = "--verbose run", "status", "status --json", "export articles", "sources export", "backup copy"
    results = [empty.call(*command.split()) for command in commands]
    results.append(empty.call("sources", "check", status=1))
    outputs = [result.stdout + result.stderr for result in results]
    assert f"{publisher.base}/missing" in outputs[0]
    output = load_config(empty.folder / "config.toml").output
    outputs += [file.read_text(errors="replace") for file in output.rglob("*.*")]
    assert not any("hunter2" in text for text in outputs)
