// Seeded random inputs for property tests.

/** A linear congruential generator, with the constants of Numerical Recipes. */
export class Random {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    // Consecutive seeds are spread out, or their first draws would be nearly equal.
    this.#state = Math.imul(seed + 1, 0x9e3779b9) >>> 0;
  }

  uniform(low = 0, high = 1) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return low + (this.#state / 2 ** 32) * (high - low);
  }

  /** @param {number} probability */
  chance(probability) {
    return this.uniform() < probability;
  }

  /**
   * @template T
   * @param {readonly T[]} items
   */
  choice(items) {
    return items[Math.floor(this.uniform(0, items.length))];
  }
}

/**
 * Check a property with each of `count` seeds. A failure names its seed.
 * @param {number} count
 * @param {(random: Random) => unknown} check
 */
export async function forSeeds(count, check) {
  for (let seed = 0; seed < count; seed++) {
    try {
      await check(new Random(seed));
    } catch (cause) {
      throw new Error(`With seed ${seed}: ${cause}`, { cause });
    }
  }
}
