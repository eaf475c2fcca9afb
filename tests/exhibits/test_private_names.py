import pytest

from advisor.exhibits.private_names import is_private

PRIVATE = """
.env .env.local .ENV.production api/.env~ #.env# .env_prod .envrc.local .env.d/a .envs/b/.c prod.env
prod.env.bak prod.env.old.2 app.env.local .dev.vars .dev.vars.staging .flaskenv .vault-token
.streamlit/secrets.toml config/secrets.yml secrets.json.bak config/master.key tls.pem.orig
id_rsa id_ed25519.old .id_rsa.swp home/.ssh/config .aws/credentials .codex/auth.json .npmrc
.cargo/credentials.toml templates/.env db_password.txt client_secret_123.apps.json
secrets.prod.yaml secrets.local.toml secrets/db_password secrets/stripe.txt token.txt .github_token
""".split()  # noqa: SIM905
PUBLIC = """
.env.example .env.local.sample .env.example.bak example.env .dev.vars.example secrets.toml.example
.environment.py env.py src/secrets.py lib/secrets/index.ts vite.env.d.ts config.env.js id_rsa.pub
auth.json terraform.tfvars .my.cnf tokens.txt password.py src/keys.go credentials.rs
.github/workflows/secrets.yml chart/templates/secrets.yaml templates/mail/reset_password.txt
bin/reset-password secrets/README.md secrets/rotate_key.py secrets.schema.json
""".split()  # noqa: SIM905


@pytest.mark.parametrize("path", [*PRIVATE, ".env copy", "prod.env copy 2"])
def test_a_file_made_for_secrets_is_private(path):
    assert is_private(path)


@pytest.mark.parametrize("path", PUBLIC)
def test_source_and_templates_are_not(path):
    assert not is_private(path)
