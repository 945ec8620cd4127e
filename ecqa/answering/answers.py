"""The three ways of answering."""

# No explanations; explanations in training; retrieved facts in training and at test time.
ANSWERERS = PLAIN, TAUGHT, WITH_FACTS = "answer-plain", "answer-taught", "answer-facts"
