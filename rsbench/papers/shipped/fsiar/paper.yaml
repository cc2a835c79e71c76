title: Attribute reduction by fuzzy self-information with adaptive thresholds
citation: >-
  A paper in Chinese on optimistic multi-granulation fuzzy decision rough sets. Our copy has no title page, so
  the title is our description, and we know no authors or year.
config: fsiar.yaml
terms:
  - >-
    FSIAR is the paper's method. Its threshold for an attribute is the quantile k of the distances, which the
    position m moves by at most one distance; the search stops within ε of the whole table's self-information.
    FRUAR is the fuzzy rough unsupervised attribute reduction of Yuan et al. (2021), with the parameter λ.
methods:
  all_attributes: {title: All attributes}
  ref5:
    algorithm: fixed_threshold_mg
    title: Reference [5]
    about: We have not seen the paper's reference [5]. Our stand-in is FSIAR's model with one fixed threshold.
  omge:
    algorithm: kernel_entropy_optimistic
    title: OMGE
    about: OMGE is probably the optimistic multi-granulation entropy of Zeng, She and Niu (2013).
  pmge:
    algorithm: kernel_entropy_pessimistic
    title: PMGE
    about: PMGE is probably the pessimistic multi-granulation entropy of Zeng, She and Niu (2013).
  fruar:
    title: FRUAR
    about: FRUAR is the fuzzy rough unsupervised attribute reduction of Yuan et al. (2021).
  fsiar: {title: FSIAR}
compared: [all_attributes, fixed_threshold_mg, kernel_entropy_optimistic, kernel_entropy_pessimistic, fruar, fsiar]
leak_free: [fsiar, all_attributes]
sweep: {algorithm: fsiar, parameters: [k, epsilon, m]}
caveats:
  - table: 2
    quantity: accuracy
    judgement: not independent
    note: Table 2 repeats four results of Tables 5 and 6 at eleven positions, which hardly differ.
  - table: 3
    quantity: n_attributes
    note: The size is that of Table 4, and ours is at the k and ε of Table 3, where no fold or seed enters.
  - table: 3
    dataset: dermatology
    classifier: cart
    quantity: n_attributes
    note: >-
      This miss is ours: rsbench counts a distance within 1e-9 of a threshold as inside it. Without that slack,
      rounding decides, and the formulas give the printed 13.
  - algorithm: all_attributes
    quantity: n_attributes
    judgement: not independent
    note: This is the size of the data set, and no result.
  - dataset: lymphography
    algorithm: all_attributes
    quantity: n_attributes
    note: The paper counts the class too.
  - quantity: accuracy
    note: The paper's folds are unknown.
