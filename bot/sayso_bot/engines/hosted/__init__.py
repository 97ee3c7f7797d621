"""All LangGraph: loading graphs, finding questions, dialects, applying a decision."""
