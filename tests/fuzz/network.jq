# From the description of the model in seeds/htk-model.txt to one with trees, clusters, a projection and a network.
.shapes = {dimension: 0, mixtures: [], projection: [1, 2, 6], layers: [[1, 6, 48]], network_states: 3}
| .hmms += {listed: [], cross_word: true, classes: [[0, 3]], nodes: [[1, 0, 1, 2], [0, 0, 0, 0], [0, 2, 0, 0]]}
| .hmms.phones[] += {transitions: 0, trees: [0], transparent: false}
| .hmms.clusters = {threshold: 0.2, weights: [0.2, 0.6, 0.2], phones: [range(.hmms.phones | length) |
    if . < 2 then {language: ., family: [0, 1], distances: [0.1, 0.1]} else {language: 0, family: [.], distances: [0]} end]}
