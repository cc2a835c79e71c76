# This file is optional. It gives the report its title.
title: Two of the 21 sets of the FRUAR paper, as a start
citation: Yuan, Chen, Li, Yu, Sang and Luo (2021). Information Sciences 572, 67-87.
