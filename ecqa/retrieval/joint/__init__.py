"""The joint retriever: it ranks and selects for all of a question's choices together."""
