//! Features with names. A learner takes them as a vector, in the order of their fields.

/// A feature vector that is not as long as those that a model was trained on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are {given} features, but the model was trained on {expected}")]
pub struct WrongLength {
    /// The vector's length.
    pub given: usize,
    /// The model's.
    pub expected: usize,
}

/// A fixed number of floats. [`features!`](crate::features!) declares a struct of them.
pub trait Features {
    /// How many.
    const COUNT: usize;

    /// Appends them.
    fn write(&self, vector: &mut Vec<f32>);

    /// All of them, in order.
    fn to_vector(&self) -> Vec<f32> {
        let mut vector = Vec::with_capacity(Self::COUNT);
        self.write(&mut vector);
        vector
    }
}

impl Features for f32 {
    const COUNT: usize = 1;

    #[inline]
    fn write(&self, vector: &mut Vec<f32>) {
        vector.push(*self);
    }
}

impl<T: Features, const N: usize> Features for [T; N] {
    const COUNT: usize = N * T::COUNT;

    #[inline]
    fn write(&self, vector: &mut Vec<f32>) {
        self.iter().for_each(|item| item.write(vector));
    }
}

/// Declares structs whose fields are [`Features`], and makes them `Features` too.
#[macro_export]
macro_rules! features {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $vis struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        impl $crate::Features for $name {
            const COUNT: usize = 0 $(+ <$type as $crate::Features>::COUNT)*;

            fn write(&self, vector: &mut Vec<f32>) {
                $($crate::Features::write(&self.$field, vector);)*
            }
        }
    )*};
}
