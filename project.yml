title: en_deci
description: Train, evaluate and package a pipeline that finds which event caused which.

vars:
  seed: 0
  gpu_id: -1
  heads: shipped  # or a pipeline's directory, or null to train them from scratch
  trained: training/deci/calibrated
  wheel: packages/en_deci-0.2.0-py3-none-any.whl

directories: [metrics]

workflows:
  train: [fetch, datasets, fit, calibrate, evaluate, package]
  encoder: [fetch, datasets, teacher, label, student, ship-encoder]
  pairwise: [fetch, convert, fit-pairwise, fit-pairwise-order]
  richgcn: [table-1, table-2, table-3, table-4, table-shuffled, table-search, table-calibration]
  weights: [wordnet, fetch, datasets, fit, calibrate, evaluate, conjoined, ship]

# A step runs again when its script, deps or outputs change. The checksum of spacy_deci includes
# __pycache__, so a step that depends on it runs compileall: later imports then leave it unchanged.
commands:
  - name: fetch
    help: Download the pinned corpora, or copy them from DECI_CORPORA, and verify them
    script:
      - python -m spacy_deci workflow fetch assets
      - python -m spacy_deci workflow nltk-data
      - python -m spacy_deci workflow parser
    deps: [spacy_deci/training/corpora/checksums]
    outputs: [assets]

  - name: datasets
    help: Write the DocBins that en_deci is trained and scored on
    script:
      - python -m compileall -q spacy_deci
      - python -m spacy_deci workflow datasets corpus/fields assets corpus/deci
    deps: [assets, corpus/fields, spacy_deci]
    outputs: [corpus/deci/train.spacy, corpus/deci/dev.spacy]

  - name: fit
    help: Train the heads on the frozen shipped encoder
    script:
      - python -m compileall -q spacy_deci
      - python -m spacy_deci workflow fit --config configs/deci.cfg --output training/deci --paths.heads ${vars.heads} --system.seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps: [configs/deci.cfg, corpus/deci/train.spacy, spacy_deci]
    outputs: [training/deci/model-last]

  - name: calibrate
    help: Fit the links' scores and threshold on the development sets
    script:
      - python -m compileall -q spacy_deci
      - python -m spacy_deci workflow calibrate training/deci/model-last corpus/deci/dev.spacy ${vars.trained}
    deps: [training/deci/model-last, corpus/deci/dev.spacy, spacy_deci]
    outputs: ["${vars.trained}"]

  - name: evaluate
    help: Score links on the Fields test sets, from raw text, and order on MATRES's test set
    script:
      - python -m compileall -q spacy_deci
      - python -m spacy_deci workflow score-fields ${vars.trained} corpus/deci/passages-test.spacy metrics/passages
      - python -m spacy_deci workflow score-fields ${vars.trained} corpus/deci/documents-test.spacy metrics/documents
      - python -m spacy_deci workflow score-order ${vars.trained} corpus/deci/platinum.spacy metrics/order
    deps: ["${vars.trained}", spacy_deci]
    outputs: [metrics/passages.json, metrics/documents.json, metrics/order.json]

  # The next three steps resume where they were interrupted.
  - name: teacher
    help: Tune RoBERTa large on the gold data
    script:
      - python -m spacy_deci workflow fit --config configs/deci.cfg --config configs/teacher.cfg --output training/teacher --system.seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps: [configs/deci.cfg, configs/teacher.cfg, corpus/deci/train.spacy]
    outputs: [training/teacher/model-last]

  - name: label
    help: Label the sources' training documents and generated sentences with the teacher
    script:
      - python -m spacy_deci workflow label training/teacher/model-last corpus/deci/train.spacy assets corpus/deci/student --gpu-id ${vars.gpu_id}
    deps: [training/teacher/model-last]
    outputs: [corpus/deci/student]

  - name: student
    help: Tune all-MiniLM-L12-v2 on the gold data and the teacher's labels
    script:
      - python -m spacy_deci workflow fit --config configs/deci.cfg --config configs/student.cfg --output training/student --system.seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps: [configs/deci.cfg, configs/student.cfg, corpus/deci/student]
    outputs: [training/student/model-last]

  - name: ship-encoder
    help: Replace the shipped encoder and heads with the student's
    script:
      - python -m spacy_deci workflow calibrate training/student/model-last corpus/deci/dev.spacy training/student/calibrated
      - python -m spacy_deci workflow ship training/student/calibrated
    deps: [training/student/model-last]
    outputs: [spacy_deci/weights]

  - name: convert
    help: Convert the papers' corpora to DocBins
    script:
      - python -m compileall -q spacy_deci
      - python -m spacy_deci workflow convert assets corpus
    deps: [assets, spacy_deci]
    outputs:
      - corpus/esl.spacy
      - corpus/ecb.spacy
      - corpus/ctb.spacy
      - corpus/matres.spacy
      - corpus/cnc.spacy
      - corpus/semeval.spacy
      - corpus/because.spacy
      - corpus/train.spacy
      - corpus/dev.spacy
      - corpus/order_train.spacy
      - corpus/order_dev.spacy
      - corpus/order_test.spacy
      - corpus/order_aquaint.spacy

  - name: fit-pairwise
    help: Train the pairwise model's event detector, event coreference and causality
    script:
      - python -m compileall -q spacy_deci
      - python -m spacy train configs/pairwise.cfg --output training --system.seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps: [configs/pairwise.cfg, corpus/train.spacy, corpus/dev.spacy, spacy_deci]
    outputs: [training/model-last]

  - name: fit-pairwise-order
    help: Add event_order to that pipeline, and train it
    script:
      - python -m compileall -q spacy_deci
      - python -m spacy train configs/pairwise_order.cfg --output training/order --system.seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps: [configs/pairwise_order.cfg, corpus/order_train.spacy, training/model-last, spacy_deci]
    outputs: [training/order/model-last]

  - name: package
    help: Build the wheel of en_deci
    script:
      - python -m compileall -q spacy_deci
      - python -m spacy_deci workflow package ${vars.trained} packages
    deps: ["${vars.trained}", spacy_deci]
    outputs: ["${vars.wheel}"]

  - name: install
    help: Install that wheel
    script:
      - python -m spacy_deci workflow install ${vars.wheel}
    deps: ["${vars.wheel}"]

  - name: ship
    help: Replace the shipped weights with the trained pipeline's
    script:
      - python -m spacy_deci workflow ship ${vars.trained} --conjoined metrics/conjoined/temporal.json.gz
    deps: ["${vars.trained}", metrics/conjoined/temporal.json.gz]
    outputs: [spacy_deci/weights, spacy_deci/research/bethard2008/model.json.gz]

  - name: wordnet
    help: Compile the shipped WordNet tables from NLTK's data
    script:
      - python -m compileall -q spacy_deci
      - python -m spacy_deci workflow wordnet
    deps: [spacy_deci]
    outputs: [spacy_deci/features/wordnet/tables.npz, spacy_deci/analysis/thesaurus.json.gz]

  - name: senses
    help: Train the paper's word sense model on SemCor, and score it beside the first sense
    script:
      - python -m compileall -q spacy_deci
      - python -m spacy_deci workflow senses configs/richgcn.cfg training/senses.safetensors metrics/senses.json
    deps: [spacy_deci]
    outputs: [training/senses.safetensors, metrics/senses.json]

  # Each table keeps its folds in metrics/runs, and trains only those that are missing or stale.
  - name: table-1
    help: Write the paper's Table 1, EventStoryLine. Takes over an hour
    script:
      - python -m spacy project run senses
      - python -m spacy_deci table 1 --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: table-2
    help: Write the paper's Table 2, Causal-TimeBank
    script:
      - python -m spacy project run senses
      - python -m spacy_deci table 2 --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: table-3
    help: Write the paper's Table 3, the ablations
    script:
      - python -m spacy project run senses
      - python -m spacy_deci table 3 --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: table-4
    help: Write the paper's Table 4, from one topic to another
    script:
      - python -m spacy project run senses
      - python -m spacy_deci table 4 --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: table-shuffled
    help: Write Table 1 with shuffled folds
    script:
      - python -m spacy project run senses
      - python -m spacy_deci table shuffled --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: table-search
    help: Write other readings of the paper, on the development topics
    script:
      - python -m spacy project run senses
      - python -m spacy_deci table search --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: table-calibration
    help: Write Table 1's runs at other thresholds
    script:
      - python -m spacy project run senses
      - python -m spacy_deci table calibration --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: table-order
    help: Write the effect of temporal order on causal F1. Run the pairwise workflow first
    script:
      - python -m spacy project run order-aquaint
      - python -m spacy_deci table order --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: order-aquaint
    help: Train an event_order that has seen no document of Causal-TimeBank
    script:
      - python -m spacy train configs/pairwise_order.cfg --output training/order-aquaint --paths.train corpus/order_aquaint.spacy --gpu-id ${vars.gpu_id}
    deps: [corpus/order_aquaint.spacy, training/order/model-last]
    outputs: [training/order-aquaint/model-last]

  - name: conjoined
    help: Run Bethard and Martin's experiment, print its tables and draw its learning curve
    script:
      - python -m spacy_deci conjoined --output metrics/conjoined
    outputs: [metrics/conjoined/temporal.json.gz]
    no_skip: true

  - name: benchmark
    help: Measure the installed en_deci's speed, memory and start-up. Takes a quarter of an hour
    script:
      - python -m spacy project run fetch
      - python -m spacy project run convert
      - python benchmarks/speed.py corpus/order_aquaint.spacy
      - python benchmarks/scaling.py corpus/order_aquaint.spacy
      - python benchmarks/start_up.py
    no_skip: true
