# The official input files. docs/data.md credits them and names their licences.
train_rand_split.jsonl:
  url: https://s3.amazonaws.com/commensenseqa/train_rand_split.jsonl  # the bucket is spelled so
  sha256: 58ffa3c8472410e24b8c43f423d89c8a003d8284698a6ed7874355dedd09a2fb
dev_rand_split.jsonl:
  url: https://s3.amazonaws.com/commensenseqa/dev_rand_split.jsonl
  sha256: 3210497fdaae614ac085d9eb873dd7f4d49b6f965a93adadc803e1229fd8a02a
ecqa.jsonl:
  url: https://raw.githubusercontent.com/dair-iitd/ECQA-Dataset/2ba8f0d3cf64ba5beb4605808ee1285c895af50d/ecqa.jsonl
  git_blob: 512d121fd9105b0dd7c07d160f275da60d38405c
author_split/train_ids.txt:
  url: https://raw.githubusercontent.com/dair-iitd/ECQA-Dataset/2ba8f0d3cf64ba5beb4605808ee1285c895af50d/author_split/train_ids.txt
  sha256: ee610debd88af00ff4447de42f9457cf8470b0bc586a4f4a8ab7dd025d1225a2
author_split/val_ids.txt:
  url: https://raw.githubusercontent.com/dair-iitd/ECQA-Dataset/2ba8f0d3cf64ba5beb4605808ee1285c895af50d/author_split/val_ids.txt
  sha256: 5d8c8b798839227e06455d951e9597701c46da2e3906cd4f4b885d8fb9d5f847
author_split/test_ids.txt:
  url: https://raw.githubusercontent.com/dair-iitd/ECQA-Dataset/2ba8f0d3cf64ba5beb4605808ee1285c895af50d/author_split/test_ids.txt
  sha256: 5b5f2d96c3a7f2e3e9c0745c10fc737d9655d1d3efc9fde31ba4970dc0261d75
omcs-sentences-more.txt:
  url: https://s3.amazonaws.com/conceptnet/downloads/2018/omcs-sentences-more.txt
  sha256: 1bebca297d2c82c44e816bb13d0ea4c1a9c6ee83c435f19e2e5dd744c988d30f
cose_train_v1.11_processed.jsonl:
  url: https://raw.githubusercontent.com/salesforce/cos-e/fd0cafcc3e30fd24e3e1742934e8fcbf677315c9/data/v1.11/cose_train_v1.11_processed.jsonl
  sha256: 4c0ccfd34243cf7af62b441643437769663edcb980b991487f766b97a547e9bd
cose_dev_v1.11_processed.jsonl:
  url: https://raw.githubusercontent.com/salesforce/cos-e/fd0cafcc3e30fd24e3e1742934e8fcbf677315c9/data/v1.11/cose_dev_v1.11_processed.jsonl
  sha256: a8367c94901ba249e48bcec76eaff9e7b91cec0f0e4d94879975d7d1b952bc41
