# The league. docs/league.md gives the rules, and tests/league holds this file to them.
# Left out: fruar, gbrs and gb_backward are too slow on the widest sets, and dominance needs ordered classes.

# Every bundled set of at most 2,500 rows, but for twins of another.
datasets: [
  anneal, arrhythmia, audiology, autos, balance, breast_cancer, bupa, car, cleveland, cmc, colon, crx,
  dermatology, ecoli, flags, german, glass, hepatitis, horse_colic, image, ionosphere, iris, libras,
  lung_cancer, lymphography, maternal, musk, new_thyroid, primary_tumor, promoters, sonar, soybean,
  spectf, srbct, tic_tac_toe, vehicle, vote, vowel, wbc, wdbc, wine, wpbc, yeast, zoo
]

algorithms:
  - all_attributes

  # At most four grid points, spread over the usual grid. All tests cost the same, so accuracy chooses.
  - {name: msds, delta: [-3.5, -2.5, -1.5, -0.5], choose: best_accuracy}
  - {name: common_scale, delta: [-3.5, -2.5, -1.5, -0.5], choose: best_accuracy}
  - stepwise_scale
  - coarse_cover
  - quickreduct
  - entropy_reduct
  - johnson
  - {name: approximate_reduct, epsilon: [0.05, 0.15, 0.25, 0.35]}
  - {name: daar, impurity: [gini, entropy]}
  - {name: vprs, beta: [0.65, 0.75, 0.85, 0.95]}
  - {name: lambda_weighted, lambda: [-1.75, -1.25, -0.75, -0.25], choose: best_accuracy}
  - min_cost
  - {name: fsiar, k: [0.3, 0.7], epsilon: [0.01, 0.04]}
  - {name: fixed_threshold_mg, delta: [0.05, 0.15, 0.2, 0.3]}
  - fuzzy_quickreduct
  - {name: fie, epsilon: [0.01, 0.001]}
  - {name: hkcmi, sigma: [0.3, 0.8], epsilon: [0.001, 0.00001]}
  - {name: neighborhood, radius: [0.04, 0.08, 0.14, 0.18]}
  - {name: kernel_entropy_optimistic, width: [0.02, 0.3], epsilon: [0.001, 0.01]}
  - {name: kernel_entropy_pessimistic, width: [0.02, 0.3], epsilon: [0.001, 0.01]}
  - {name: neighborhood_dependency, radius: [0.06, 0.16, 0.26, 0.36]}
  - {name: neighborhood_entropy, radius: [0.06, 0.16, 0.26, 0.36]}
  - {name: ensemble_selector, radius: [0.06, 0.16, 0.26, 0.36]}
  - {name: vrnr, radius: [0.17, 0.19, 0.22, 0.24]}
  - {name: wnrs, radius: [0.1, 0.2, 0.35, 0.45]}
  - {name: knn_rough, k: [3, 5, 10, 20]}
  - tolerance
  - keep_accuracy

  # A ranking's four values of k follow the number of attributes.
  - name: random_subset
    label: random_subset
    <<: &from_4
      k: [1, 2, 3, 4]
      datasets: [
        balance, bupa, car, ecoli, iris, maternal, new_thyroid
      ]
  - name: random_subset
    label: random_subset
    <<: &from_8
      k: [2, 4, 6, 8]
      datasets: [
        breast_cancer, cleveland, cmc, crx, glass, tic_tac_toe, vowel, wbc, wine, yeast
      ]
  - name: random_subset
    label: random_subset
    <<: &from_16
      k: [4, 8, 12, 16]
      datasets: [
        autos, flags, german, hepatitis, horse_colic, image, lymphography, primary_tumor, vehicle, vote,
        wdbc, zoo
      ]
  - name: random_subset
    label: random_subset
    <<: &from_32
      k: [8, 16, 24, 32]
      datasets: [
        anneal, arrhythmia, audiology, colon, dermatology, ionosphere, libras, lung_cancer, musk,
        promoters, sonar, soybean, spectf, srbct, wpbc
      ]
  - {name: mrmr, label: mrmr, <<: *from_4}
  - {name: mrmr, label: mrmr, <<: *from_8}
  - {name: mrmr, label: mrmr, <<: *from_16}
  - {name: mrmr, label: mrmr, <<: *from_32}
  - {name: fmiufs, label: fmiufs, <<: *from_4}
  - {name: fmiufs, label: fmiufs, <<: *from_8}
  - {name: fmiufs, label: fmiufs, <<: *from_16}
  - {name: fmiufs, label: fmiufs, <<: *from_32}
  - {name: euiar, label: euiar, <<: *from_4}
  - {name: euiar, label: euiar, <<: *from_8}
  - {name: euiar, label: euiar, <<: *from_16}
  - {name: euiar, label: euiar, <<: *from_32}
  - {name: relieff, label: relieff, <<: *from_4}
  - {name: relieff, label: relieff, <<: *from_8}
  - {name: relieff, label: relieff, <<: *from_16}
  - {name: relieff, label: relieff, <<: *from_32}
  - {name: variance, label: variance, <<: *from_4}
  - {name: variance, label: variance, <<: *from_8}
  - {name: variance, label: variance, <<: *from_16}
  - {name: variance, label: variance, <<: *from_32}
  - {name: fisher_score, label: fisher_score, <<: *from_4}
  - {name: fisher_score, label: fisher_score, <<: *from_8}
  - {name: fisher_score, label: fisher_score, <<: *from_16}
  - {name: fisher_score, label: fisher_score, <<: *from_32}
  - {name: mutual_information, label: mutual_information, <<: *from_4}
  - {name: mutual_information, label: mutual_information, <<: *from_8}
  - {name: mutual_information, label: mutual_information, <<: *from_16}
  - {name: mutual_information, label: mutual_information, <<: *from_32}
  - {name: laplacian_score, label: laplacian_score, <<: *from_4}
  - {name: laplacian_score, label: laplacian_score, <<: *from_8}
  - {name: laplacian_score, label: laplacian_score, <<: *from_16}
  - {name: laplacian_score, label: laplacian_score, <<: *from_32}

classifiers: [knn, cart, svm]
scales: {classifier_input: values}
validation: {protocol: [nested, whole_table], folds: 5}
control: all_attributes
