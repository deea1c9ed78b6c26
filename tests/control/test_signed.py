import hashlib
import hmac
import json

import pytest

from edgeclust.errors import UsageError
from edgeclust.runtime.secrets import read_secret
from edgeclust.wire.signing import is_trusted, sign
from tests.control.bench import Bench, local, sensitivity

KEY = b"k" * 32


@pytest.fixture
def remote(tmp_path):
    (tmp_path / "key").write_bytes(KEY + b"\r\n")
    return {"key_file": str(tmp_path / "key")}


def challenged(bench, operation, **body):
    """The message that an operator sends in the second round."""
    first = bench.deliver(bench.message(f"request/{operation}", {"transaction": 1, **body}, KEY))
    assert first["status"] == "error"
    return bench.message(f"request/{operation}", {**body, "challenge": first["challenge"]}, KEY)


def test_the_signature_is_as_documented():
    expected = hmac.new(KEY, b'a/b\0{"x":1}', hashlib.sha256).hexdigest()
    assert json.loads(sign(KEY, "a/b", b'{"x":1}')) == {"x": 1, "signature": expected}


def test_any_changed_byte_voids_it():
    signed = sign(KEY, "t", b'{"version":1}')
    assert is_trusted(KEY, "t", signed)
    for place in range(len(signed)):
        assert not is_trusted(KEY, "t", signed[:place] + bytes([signed[place] ^ 1]) + signed[place + 1 :])
        assert not is_trusted(KEY, "t", signed[:place])


def test_only_an_overlay_signed_for_this_node_is_applied(remote):
    bench = Bench(remote=remote)
    body = json.dumps({"version": 1, "settings": sensitivity(2)}).encode()
    good = bench.message("config/desired", body, KEY)
    for payload, complaint in [
        (body, "only signed"),
        (sign(b"x" * 32, good.topic, body), "another key"),
        (sign(KEY, "edgeclust/barn/config/desired", body), "another topic"),
        (good.payload.replace(b": 2", b": 3"), "altered"),
    ]:
        assert complaint in bench.deliver(bench.message("config/desired", payload))["error"]
        assert bench.sensitivity == 1
    assert bench.deliver(good)["status"] == "applied"


def test_after_a_restart_the_retained_overlay_is_confirmed_and_an_earlier_one_refused(remote):
    bench = Bench(remote=remote)
    bench.push(1, sensitivity(2), KEY)
    bench.push(2, sensitivity(3), KEY)
    bench = Bench(bench.shelf, remote=remote)
    assert bench.push(2, sensitivity(3), KEY)["status"] == "applied"
    assert bench.push(1, sensitivity(2), KEY)["status"] == "rejected"
    assert bench.sensitivity == 3


def test_answers_are_signed_and_hold_no_key(remote):
    (answer,) = Bench(remote=remote).control.announce()
    assert is_trusted(KEY, answer.topic, answer.payload)
    assert KEY not in answer.payload


def test_a_request_works_once_whatever_the_clock_says(remote):
    bench = Bench(remote=remote)
    bench.now = 0.0
    assert "only signed" in bench.ask("list")["error"]
    request = challenged(bench, "list")
    assert bench.deliver(bench.message("request/summaries", request.payload))["status"] == "error"
    assert bench.deliver(request)["status"] == "ok"
    assert "replayed" in bench.deliver(request)["error"]
    assert "replayed" in Bench(bench.shelf, remote=remote).deliver(request)["error"]


def test_a_request_that_was_held_back_is_void(remote):
    bench = Bench(remote=remote)
    request = challenged(bench, "list")
    bench.now += 61
    assert bench.deliver(request)["status"] == "error"


def test_unsigned_noise_is_mostly_unanswered_and_does_not_lock_the_operator_out(remote):
    bench = Bench(remote=remote)
    request = challenged(bench, "list")
    answers = [bench.ask("list") or bench.push(9, {}) for _ in range(300)]
    assert sum(answer is not None for answer in answers) <= 30
    assert bench.deliver(request)["status"] == "ok"
    assert bench.push(1, {}, KEY)["status"] == "applied"


def test_a_bad_key_file_keeps_the_old_key_and_settings(remote, tmp_path):
    bench = Bench(remote=remote)
    (tmp_path / "short").write_text("\n")
    for name, complaint in ("short", "fewer than 32"), ("missing", "cannot read"):
        with pytest.raises(UsageError, match=complaint):
            bench.control.reload(local(remote={"key_file": str(tmp_path / name)}, **sensitivity(5)))
    assert bench.sensitivity == 1
    assert bench.push(1, {})["status"] == "rejected"


def test_a_secret_is_read_from_the_copy_that_systemd_made(tmp_path, monkeypatch):
    (tmp_path / "secrets_password").write_text("from a folder\n")
    (tmp_path / "token").write_text("by name")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    assert read_secret(str(tmp_path / "etc/secrets/password"), "password_file") == b"from a folder"
    assert read_secret("token", "password_file") == b"by name"
