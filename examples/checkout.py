"""The code that examples/debate.md makes claims about."""


def place_order(db, broker, order):
    with db.transaction():
        db.insert("orders", order)
    broker.publish("order.placed", {"id": order["id"]})


def on_order_placed(db, mailer, event):
    if db.exists("sent_mail", order_id=event["id"]):
        return
    mailer.send_confirmation(event["id"])
    db.insert("sent_mail", {"order_id": event["id"]})
