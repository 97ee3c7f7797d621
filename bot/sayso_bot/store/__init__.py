"""All SQL, the migrations, the audit record and the private Postgres."""
