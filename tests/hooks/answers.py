def challenge(*severities):
    words = {"objection": "The data is gone.", "recommendation": "Back up first."}
    return {"summary": "Risky.", "objections": [{"severity": one} | words for one in severities]}
