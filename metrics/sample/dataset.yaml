sizes:
  means:
    positives:
      count: 1.62
      words: 6.13
    negatives:
      count: 4.0
      words: 5.77
    properties:
      count: 5.62
      words: 5.87
    free-flow:
      count: 1.0
      words: 34.04
  counts:
    positives:
    - 0
    - 30
    - 50
    negatives:
    - 0
    - 0
    - 0
    - 0
    - 80
    properties:
    - 0
    - 0
    - 0
    - 0
    - 0
    - 30
    - 50
  lengths:
    positives:
    - 0
    - 0
    - 0
    - 2
    - 13
    - 33
    - 28
    - 31
    - 19
    - 3
    - 1
    negatives:
    - 0
    - 0
    - 0
    - 2
    - 62
    - 82
    - 79
    - 63
    - 23
    - 8
    - 0
    - 1
    properties:
    - 0
    - 0
    - 0
    - 4
    - 75
    - 115
    - 107
    - 94
    - 42
    - 11
    - 1
    - 1
information:
  tagger: TextBlob's pattern tagger
  distinct_words:
    CQA:
      NN: 6.78
      VB: 2.7
      JJ: 0.61
      RB: 0.25
    ECQA:
      NN: 10.69
      VB: 6.28
      JJ: 1.52
      RB: 1.15
    ECQA \ CQA:
      NN: 5.17
      VB: 5.49
      JJ: 1.26
      RB: 1.12
  distributions:
    NN:
      CQA:
      - 0
      - 0
      - 3
      - 1
      - 4
      - 3
      - 20
      - 18
      - 24
      - 6
      - 1
      ECQA:
      - 0
      - 0
      - 0
      - 0
      - 0
      - 0
      - 1
      - 3
      - 5
      - 11
      - 20
      - 13
      - 12
      - 10
      - 3
      - 2
      ECQA \ CQA:
      - 0
      - 2
      - 3
      - 8
      - 13
      - 22
      - 14
      - 11
      - 5
      - 1
      - 1
    VB:
      CQA:
      - 1
      - 11
      - 31
      - 18
      - 12
      - 3
      - 2
      - 2
      ECQA:
      - 0
      - 1
      - 1
      - 4
      - 7
      - 13
      - 20
      - 14
      - 9
      - 5
      - 5
      - 1
      ECQA \ CQA:
      - 0
      - 1
      - 1
      - 10
      - 13
      - 19
      - 12
      - 14
      - 2
      - 5
      - 3
  overlap:
    ECQA:
      BLEU-4: 0.0
      ROUGE-L: 10.8
  rare_words:
    nowhere else: 5.22
    under 10 times: 9.6
    under 100 times: 16.25
overlaps:
  train questions: 56
  val questions: 8
  test questions: 16
  questions in both train and val: 0
  questions in both train and test: 0
  questions in both val and test: 0
  train questions in CommonsenseQA's train file: 49
  val questions in CommonsenseQA's train file: 7
  test questions in CommonsenseQA's train file: 15
  properties, without blanks: 450
  distinct properties, once cleaned: 450
  properties that occur more than once: 0
  test properties: 89
  test properties that another question has in train: 0
