//! Logistic regression over four classes: the categories, or the priorities.

/// A number for each class.
pub(super) type Scores = [f32; 4];

/// The non-zero inputs, each with its row of weights.
pub(super) type Inputs = Vec<(usize, f32)>;

pub(super) struct Example<'a> {
    pub inputs: &'a [(usize, f32)],
    /// The log-odds before any weights.
    pub start: Scores,
    /// The chances that it should get.
    pub target: Scores,
    /// What an error here costs, against the L2 penalty on the weights.
    pub cost: f32,
}

pub(super) fn only(class: usize, score: f32) -> Scores {
    std::array::from_fn(|at| if at == class { score } else { 0.0 })
}

/// Adds `times` the second to the first.
pub(super) fn plus(sums: Scores, more: Scores, times: f32) -> Scores {
    std::array::from_fn(|at| sums[at] + more[at] * times)
}

pub(super) fn log_odds(inputs: &[(usize, f32)], weights: impl Fn(usize) -> Scores) -> Scores {
    inputs.iter().fold([0.0; 4], |sums, &(row, value)| plus(sums, weights(row), value))
}

pub(super) fn chances(log_odds: Scores) -> Scores {
    let largest = log_odds.into_iter().fold(f32::MIN, f32::max);
    let odds = log_odds.map(|sum| (sum - largest).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}

/// Dual coordinate ascent. At the optimum the weights are the sum of the examples, each times its
/// cost and its error; every step moves one example toward that.
pub(super) fn fit(examples: &[Example], rows: usize, passes: u64) -> Vec<Scores> {
    let mut weights = vec![[0.0; 4]; rows];
    let mut shares: Vec<Scores> = vec![[0.0; 4]; examples.len()];
    let mut order: Vec<usize> = (0..examples.len()).collect();
    for pass in 0..passes {
        // A fixed shuffle: examples that are sorted by class would slow the descent.
        let odd = (2 * pass + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        order.sort_by_key(|index| (*index as u64 + 1).wrapping_mul(odd));
        for &index in &order {
            let Example { inputs, start, target, cost } = examples[index];
            let square: f32 = inputs.iter().map(|(_, value)| value * value).sum();
            let rate = 1.0 / (1.0 + cost * square / 2.0);
            let given = chances(plus(start, log_odds(inputs, |row| weights[row]), 1.0));
            let wanted = plus([0.0; 4], plus(target, given, -1.0), cost);
            let step = plus([0.0; 4], plus(wanted, shares[index], -1.0), rate);
            shares[index] = plus(shares[index], step, 1.0);
            for &(row, value) in inputs {
                weights[row] = plus(weights[row], step, value);
            }
        }
    }
    weights
}
