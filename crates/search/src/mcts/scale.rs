//! The typical size of a value, which lets one exploration constant suit any final scores.

/// It is judged by about this many of the latest values.
const MEMORY: f64 = 256.0;

pub struct Scale {
    count: f64,
    mean_square: f64,
    size: f64,
}

impl Scale {
    pub fn new() -> Scale {
        Scale {
            count: 0.0,
            mean_square: 0.0,
            size: 1.0,
        }
    }

    #[inline(always)]
    pub fn size(&self) -> f64 {
        self.size
    }

    #[inline(always)]
    pub fn note(&mut self, value: f64) {
        self.count = (self.count + 1.0).min(MEMORY);
        self.mean_square += (value * value - self.mean_square) / self.count;

        // At least one point, so that a run of draws does not end the exploring.
        self.size = self.mean_square.sqrt().max(1.0);
    }
}
