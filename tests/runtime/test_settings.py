import pytest

from newsjury.errors import UserError
from newsjury.runtime.settings import Settings, load_settings, misspelt_variables


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(Settings.model_config, "env_file", ".env")
    return tmp_path


def test_variables_outrank_dot_env_which_outranks_the_file(folder, monkeypatch):
    file = 'partitions = 3\nretention_days = 3\nwatch = ["A", "B"]\n'
    (folder / "newsjury.toml").write_text(file, encoding="utf-8-sig")
    (folder / ".env").write_text("NEWSJURY_PARTITIONS=4\r\nNEWSJURY_RETENTION_DAYS=4\r\nOTHER=1")
    monkeypatch.setenv("NEWSJURY_PARTITIONS", "5")
    settings = load_settings()
    assert (settings.partitions, settings.retention_days, settings.watch) == (5, 4, ("A", "B"))


@pytest.mark.parametrize("text", ["A,B", "A B", " A, B ", '["A", "B"]'])
def test_a_list_may_be_written_in_any_usual_way(monkeypatch, text):
    monkeypatch.setenv("NEWSJURY_WATCH", text)
    assert load_settings().watch == ("A", "B")


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("PARTITIONS", "many", "partitions: "),
        ("KAFKA_BOOTSTRAP", "a b", "kafka_bootstrap: expected host:port"),
        ("REDIS_URL", "user:hunter2@host", "redis_url: expected a URL"),
        ("DISABLED_AGENTS", "nobody", "no agent is called nobody"),
        ("CONFIG", "absent.toml", "cannot read absent.toml"),
    ],
)
def test_a_bad_setting_is_named_without_its_secret(monkeypatch, name, value, cause):
    monkeypatch.setenv(f"NEWSJURY_{name}", value)
    with pytest.raises(UserError, match=cause) as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)


def test_a_misspelt_name_in_the_file_gets_a_suggestion(folder):
    (folder / "newsjury.toml").write_text("partitons = 3")
    with pytest.raises(UserError, match="did you mean partitions"):
        load_settings()


def test_a_disabled_agent_is_not_expected():
    agent_specs = Settings(disabled_agents="risk", agent_deadline_ms=700).agent_specs
    assert (len(agent_specs), {spec.deadline_ms for spec in agent_specs}) == (12, {700})
    assert "risk" not in [spec.agent_id for spec in agent_specs]


def test_what_a_program_passes_outranks_the_variables(monkeypatch):
    monkeypatch.setenv("NEWSJURY_KAFKA_BOOTSTRAP", "ambient:9092")
    assert Settings(kafka_bootstrap="chosen:9092").kafka_servers == "chosen:9092"


def test_a_variable_that_is_nearly_a_setting_is_found(folder, monkeypatch):
    (folder / ".env").write_text("NEWSJURY_SLACK_WEBHOK_URL=x\nPROFIL=x\nNEWSJURY_WATCH=A")
    for name in ("PROFIL", "CONFIG", "API_SERVICE_HOST", "EXTRA_AGENTS__MINE__LANE"):
        monkeypatch.setenv(f"NEWSJURY_{name}", "x")
    assert misspelt_variables() == {
        "NEWSJURY_SLACK_WEBHOK_URL": "NEWSJURY_SLACK_WEBHOOK_URL",
        "NEWSJURY_PROFIL": "NEWSJURY_PROFILE",
    }
