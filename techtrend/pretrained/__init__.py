"""Fetches and loads the text encoder and the tagger."""

PROXY_ADVICE = "Behind a proxy that inspects TLS, set SSL_CERT_FILE to the file of its certificates."
