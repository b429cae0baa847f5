"""What can be read off the files. benchmarks/compose.py runs them."""

from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]


def services(name):
    return yaml.safe_load((ROOT / name).read_text())["services"]


def test_only_the_ui_is_published_and_only_on_loopback():
    everything = [*services("docker-compose.yml").values(), *services("deployments/compose.dask.yml").values()]
    [port] = [port for service in everything for port in service.get("ports", [])]
    assert port.startswith("127.0.0.1:")


def test_no_password_has_a_default_and_every_service_has_a_health_check():
    for service in services("docker-compose.yml").values():
        passwords = [value for name, value in service["environment"].items() if name.endswith(("PASSWORD", "STRING"))]
        assert passwords
        assert all(value.startswith("${") and ":?" in value for value in passwords)
        assert service["healthcheck"]["test"]


def test_the_browser_is_not_sent_to_the_address_that_the_server_binds():
    assert services("docker-compose.yml")["prefect"]["environment"]["PREFECT_SERVER_UI_API_URL"] == "/api"
