sets:
  ratings:
    explanations: 18
    questions: 6
    metrics:
      accept:
        value: 0.894
        low: 0.852
        high: 0.965
        rows: 18
        signature: accept|model:MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59c|fit:2e3b86ff|on:cpu-int8|version:1|protocol:corrected
      sts:
        value: 0.307
        low: -0.037
        high: 0.671
        rows: 18
        signature: sts|model:cross-encoder/stsb-distilroberta-base@6b71347df6e2|on:cpu-int8|version:2|tau:0.6|protocol:corrected
        without_tau:
          value: 0.4
          low: 0.094
          high: 0.641
          rows: 18
      cider:
        value: -0.391
        low: -0.676
        high: -0.059
        rows: 18
        signature: cider|variant:plain|df:coco-val2014|version:2|tau:0.3|protocol:corrected
        without_tau:
          value: -0.226
          low: -0.628
          high: 0.191
          rows: 18
      rouge:
        value: -0.337
        low: -0.687
        high: -0.021
        rows: 18
        signature: rouge|variant:L|beta:1.2|version:2|tau:0.3|protocol:corrected
        without_tau:
          value: -0.347
          low: -0.73
          high: 0.121
          rows: 18
      novel:
        value: -0.401
        low: -0.816
        high: -0.078
        rows: 15
        signature: novel|version:3|protocol:corrected
    systems: {}
stand_in: model-written explanations and ratings in place of people's
