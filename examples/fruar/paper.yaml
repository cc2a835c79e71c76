title: Unsupervised attribute reduction for mixed data based on fuzzy rough sets
citation: Yuan, Chen, Li, Yu, Sang and Luo (2021). Information Sciences 572, 67-87.
n_datasets: 21
terms: >-
  FRUAR is the paper's method. It never sees the class, but the paper picks the best of 30 values of its
  parameter λ on the test folds. Nested and leak-free, it runs at λ = 1, and without Chess and Mushroom.
  So its fall through nesting includes the loss of any tuning, and a tuned λ could do better.
methods:
  fruar: {title: FRUAR}
  all_attributes: {title: All attributes}
caveats:
  - table: 11
    dataset: [libras, ionosphere]
    judgement: not comparable
    note: The rows of Libras and Ionosphere look swapped in this table.
  - dataset: anneal
    note: The paper fills gaps with the mode, and we do not get its reduct of Anneal.
  - dataset: wdbc
    note: The paper's Wdbc has 31 attributes, so it may include the ID.
  - dataset: ionosphere
    note: The paper's Ionosphere lacks the constant column.
  - classifier: cart
    note: The paper uses MATLAB's CART, and we use scikit-learn's.
  - classifier: [knn, kmeans]
    dataset: [anneal, autos, crx, german, heart, chess, lymphography, mushroom]
    note: Our classifiers get nominal attributes one-hot; the paper's may have got their codes.
