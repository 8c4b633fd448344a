export function greatest(values: Float32Array): number {
  let best = -Infinity;
  for (let index = 0; index < values.length; index++) if (values[index]! > best) best = values[index]!;
  return best;
}

/** The mean of the `count` greatest values, or of all if there are fewer. It reorders them, by Hoare's selection. */
export function meanOfBest(values: Float32Array, count: number): number {
  const kept = Math.min(count, values.length);
  for (let low = 0, high = values.length - 1; low < high && kept < values.length;) {
    const pivot = values[kept - 1]!;
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left]! > pivot) left++;
      while (values[right]! < pivot) right--;
      if (left > right) break;
      const swapped = values[left]!;
      values[left++] = values[right]!;
      values[right--] = swapped;
    }
    if (right < kept - 1) low = left;
    if (left > kept - 1) high = right;
  }
  let sum = 0;
  for (let index = 0; index < kept; index++) sum += values[index]!;
  return sum / kept;
}
