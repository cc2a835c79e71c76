# This file is optional. It gives the report its title.
title: Unsupervised attribute reduction for mixed data based on fuzzy rough sets
citation: Yuan, Chen, Li, Yu, Sang and Luo (2021). Information Sciences 572, 67-87.
