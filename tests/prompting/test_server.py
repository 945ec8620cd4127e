import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from ecqa import Explainer, InputError
from ecqa.cli.main import main
from tests.prompting.mock import completion, failure, last_of

QUESTION = "Where do fish live?", ["lake", "desert", "oven", "attic"], "lake"
KEY = "sk-a-long-secret"
SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def explain(chat_server, empty_cache, monkeypatch):
    empty_cache()
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    def texts(**options):
        explained = Explainer(model="m", server=chat_server.address, **options).explain(*QUESTION)
        return [" ".join(p.text for p in choice.properties) for choice in explained.choices]

    return texts


def about(choice, body):
    return choice in last_of(body).splitlines()[-1]


def test_each_choice_is_asked_about_once_and_never_again(chat_server, explain):
    first = explain()
    assert all(choice in text for choice, text in zip(QUESTION[1], first, strict=True))
    assert (explain(concurrency=1), len(chat_server.bodies)) == (first, 4)
    explain(examples=1)
    assert [len(body["messages"]) for body in chat_server.bodies[4:]] == [3] * 4


def test_requests_run_together_within_the_limit(chat_server, explain):
    pair, running, most = threading.Barrier(2, timeout=20), set(), []

    def answer(body):
        running.add(last_of(body))
        pair.wait()
        time.sleep(0.05)
        most.append(len(running))
        running.remove(last_of(body))
        return completion("Fine.")

    chat_server.answer = answer
    assert explain(concurrency=2) == ["Fine."] * 4
    assert max(most) == 2


def test_passing_errors_are_retried(chat_server, explain):
    errors = [failure(429), failure(503)]
    chat_server.answer = lambda _: errors.pop() if errors else completion("Fine.")
    assert explain(concurrency=1) == ["Fine."] * 4


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        (completion(None), "empty"),
        (completion(" ... "), "empty"),
        (completion("<think>Hm.</think>"), "empty"),
        (completion("An oven is", "length"), "cut off"),
        (completion(None, refusal="No."), "refused"),
        (completion("An", "content_filter"), "refused"),
        (completion("I'm sorry, but I can't help with that."), "refused"),
        (failure(400, code="content_filter"), "refused"),
    ],
)
def test_a_bad_reply_is_counted_and_left_out(chat_server, explain, capsys, bad, fault):
    good = completion("<think>Hm.</think>\nIt is\nso.")
    chat_server.answer = lambda body: bad if about("oven", body) else good
    for _ in range(2):
        assert explain() == ["It is so.", "It is so.", "", "It is so."]
        assert f"1 of 4 replies were {fault}" in capsys.readouterr().err
    assert len(chat_server.bodies) == 4


def test_a_failure_stops_the_run_hides_the_key_and_keeps_what_was_paid_for(chat_server, explain):
    usual, refusal = chat_server.answer, failure(401, f"Incorrect key: {KEY}")
    chat_server.answer = lambda body: refusal if about("oven", body) else usual(body)
    with pytest.raises(InputError, match=r"Incorrect key: \[key\].*Set OPENAI_API_KEY"):
        explain(concurrency=1)
    assert len(chat_server.bodies) == 3
    chat_server.answer = usual
    assert all(explain())
    assert len(chat_server.bodies) == 5


def test_ctrl_c_keeps_the_reply_under_way(chat_server, explain):
    usual = chat_server.answer

    def answer(body):
        if about("desert", body):
            time.sleep(0.2)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.2)
        return usual(body)

    chat_server.answer = answer
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            explain(concurrency=1)
    finally:
        signal.signal(signal.SIGINT, before)
    assert all(explain())
    assert len(chat_server.bodies) == 4


def test_a_reasoning_models_own_settings_are_found(chat_server, explain):
    def answer(body):
        for name in {"max_tokens", "temperature"} & body.keys():
            return failure(400, param=name, code="unsupported_parameter")
        return completion(f"{body['max_completion_tokens']} tokens.")

    chat_server.answer = answer
    assert explain(max_tokens=900) == ["900 tokens."] * 4


@pytest.mark.parametrize("answer", [(200, "a page"), (200, {"choices": []}), (200, {})])
def test_another_kind_of_server_is_named(chat_server, explain, answer):
    chat_server.answer = lambda _: answer
    with pytest.raises(InputError, match="not a chat completion"):
        explain()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"server": "localhost:8000", "model": "m"}, "like http://localhost"),
        ({"server": "http://me:secret@127.0.0.1/v1", "model": "m"}, "takes no password"),
        ({"server": "http://127.0.0.1/v1?key=secret", "model": "m"}, "takes no password or query"),
        ({"server": "http://127.0.0.1/v1"}, "needs its model's name"),
    ],
)
def test_an_address_that_cannot_be_used(options, message):
    with pytest.raises(InputError, match=message) as raised:
        Explainer(**options)
    assert "secret" not in str(raised.value)


def test_the_command_with_a_real_server(tmp_path, capsys, monkeypatch):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = Path(sys.executable).with_name("transformers"), "serve", SMALLEST
    options = "--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"
    monkeypatch.chdir(tmp_path)
    Path("short.toml").write_text(
        'instructions = "Reply in one short sentence."\n'
        'right = "What is a $choice?"\nwrong = "What is a $choice?"'
    )
    with subprocess.Popen([*command, *options], env=os.environ) as server:
        try:
            while server.poll() is None and not _is_open(port):
                time.sleep(0.2)
            with pytest.raises(SystemExit, check=lambda exit_: not exit_.code):
                main(
                    [
                        *("explain", "Why?", "-c", "lake", "-c", "desert", "-a", "lake", "--json"),
                        *("--server", f"http://127.0.0.1:{port}/v1", "--model", SMALLEST),
                        *("--prompt", "short.toml"),
                    ]
                )
        finally:
            server.kill()
    explained = json.loads(capsys.readouterr().out)
    assert "water" in explained["choices"][0]["properties"][0]["text"]
    assert explained["explanation"].startswith('The answer is "lake". A lake')


def _is_open(port):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))
