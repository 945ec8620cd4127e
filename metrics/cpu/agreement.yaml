sets:
  FEB:
    explanations: 573
    questions: 182
    rater:
      value: 0.412
      low: 0.349
      high: 0.469
      rows: 573
    metrics:
      accept:
        value: 0.464
        low: 0.386
        high: 0.53
        rows: 573
        signature: accept|model:MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59c|fit:2e3b86ff|on:cpu-int8|version:1|protocol:corrected
      sts:
        value: 0.175
        low: 0.086
        high: 0.255
        rows: 573
        signature: sts|model:cross-encoder/stsb-roberta-base@d576534b6714|on:cpu-int8|version:2|tau:0.6|protocol:corrected
        without_tau:
          value: 0.144
          low: 0.048
          high: 0.233
          rows: 573
      spice:
        value: 0.062
        low: -0.026
        high: 0.141
        rows: 573
        signature: spice|jar:1.0|corenlp:3.6.0|version:2|tau:0.4|protocol:corrected
        without_tau:
          value: 0.059
          low: -0.044
          high: 0.146
          rows: 573
      cider:
        value: -0.019
        low: -0.106
        high: 0.065
        rows: 573
        signature: cider|variant:plain|df:coco-val2014|version:2|tau:0.3|protocol:corrected
        without_tau:
          value: 0.051
          low: -0.037
          high: 0.144
          rows: 573
      meteor:
        value: 0.043
        low: -0.038
        high: 0.116
        rows: 573
        signature: meteor|jar:1.5|options:-l en -norm|version:2|tau:0.3|protocol:corrected
        without_tau:
          value: 0.095
          low: 0.004
          high: 0.183
          rows: 573
      rouge:
        value: 0.042
        low: -0.044
        high: 0.128
        rows: 573
        signature: rouge|variant:L|beta:1.2|version:2|tau:0.3|protocol:corrected
        without_tau:
          value: 0.029
          low: -0.058
          high: 0.118
          rows: 573
      novel:
        value: 0.089
        low: -0.005
        high: 0.183
        rows: 385
        signature: novel|version:3|protocol:corrected
    systems:
      gpt3:
        rating: 0.456
        accept: 49.91
        sts: 48.03
        spice: 40.29
        cider: 18.49
        meteor: 24.14
        rouge: 42.02
        novel: 2.14
      3b:
        rating: 0.323
        accept: 47.41
        sts: 44.57
        spice: 31.9
        cider: 19.98
        meteor: 20.97
        rouge: 37.62
        novel: 3.22
      large:
        rating: 0.282
        accept: 45.84
        sts: 37.0
        spice: 24.98
        cider: 15.12
        meteor: 14.05
        rouge: 31.4
        novel: 3.44
      base:
        rating: 0.253
        accept: 35.82
        sts: 41.2
        spice: 25.91
        cider: 17.36
        meteor: 13.1
        rouge: 34.94
        novel: 3.16
  Wiegreffe et al.:
    explanations: 1925
    questions: 385
    rater:
      value: 0.429
      low: 0.396
      high: 0.464
      rows: 1925
    metrics:
      accept:
        value: 0.541
        low: 0.503
        high: 0.57
        rows: 1925
        signature: accept|model:MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59c|fit:2e3b86ff|on:cpu-int8|version:1|protocol:corrected
      sts:
        value: 0.29
        low: 0.245
        high: 0.334
        rows: 1925
        signature: sts|model:cross-encoder/stsb-roberta-base@d576534b6714|on:cpu-int8|version:2|tau:0.6|protocol:corrected
        without_tau:
          value: 0.386
          low: 0.345
          high: 0.428
          rows: 1925
      spice:
        value: 0.185
        low: 0.14
        high: 0.229
        rows: 1925
        signature: spice|jar:1.0|corenlp:3.6.0|version:2|tau:0.4|protocol:corrected
        without_tau:
          value: 0.237
          low: 0.194
          high: 0.281
          rows: 1925
      cider:
        value: 0.06
        low: 0.02
        high: 0.102
        rows: 1925
        signature: cider|variant:plain|df:coco-val2014|version:2|tau:0.3|protocol:corrected
        without_tau:
          value: 0.189
          low: 0.143
          high: 0.235
          rows: 1925
      meteor:
        value: 0.12
        low: 0.08
        high: 0.16
        rows: 1925
        signature: meteor|jar:1.5|options:-l en -norm|version:2|tau:0.3|protocol:corrected
        without_tau:
          value: 0.216
          low: 0.168
          high: 0.262
          rows: 1925
      rouge:
        value: 0.171
        low: 0.127
        high: 0.216
        rows: 1925
        signature: rouge|variant:L|beta:1.2|version:2|tau:0.3|protocol:corrected
        without_tau:
          value: 0.206
          low: 0.161
          high: 0.248
          rows: 1925
      novel:
        value: 0.109
        low: 0.053
        high: 0.164
        rows: 1355
        signature: novel|version:3|protocol:corrected
    systems: {}
