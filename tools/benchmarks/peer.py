"""The usual way to do it in Python: a paho callback, and a scaled River DenStream for each topic.

With `--empty` the callback only counts. Counts go out as a status, as the daemon's do.
"""

import argparse
import json
import time

from paho.mqtt.client import CallbackAPIVersion, Client

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("port", type=int)
parser.add_argument("status_topic")
parser.add_argument("status_interval", type=float)
parser.add_argument("--empty", action="store_true")


def new_model():
    from river.cluster import DenStream
    from river.preprocessing import StandardScaler

    return StandardScaler() | DenStream(epsilon=0.5, n_samples_init=100)


def main(args):
    status, models = {"state": "online", "messages": 0}, {}

    def count(*_):
        status["messages"] += 1

    def learn(_client, _data, message):
        if message.topic not in models:
            models[message.topic] = new_model()
        models[message.topic].learn_one(json.loads(message.payload))
        status["messages"] += 1

    client = Client(CallbackAPIVersion.VERSION2)
    client.on_message = count if args.empty else learn
    client.connect("127.0.0.1", args.port)
    client.subscribe("plant/#", qos=1)
    client.loop_start()
    while True:
        time.sleep(args.status_interval)
        client.publish(args.status_topic, json.dumps(status))


if __name__ == "__main__":
    main(parser.parse_args())
