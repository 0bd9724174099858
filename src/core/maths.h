/* The few transcendental functions that the library needs, from IEEE-exact operations alone. C runtimes differ in
 * the last bit of theirs, and baking must give the same tables everywhere. Each is good to about 1e-15. */
#ifndef BLWI_CORE_MATHS_H
#define BLWI_CORE_MATHS_H

#define BLWI_PI 3.14159265358979323846

/* In radians. The error grows with the angle, to about 1e-16 of it. */
double blwi_sin(double angle);
double blwi_cos(double angle);

/* The angle of (x, y), from -pi to pi. 0 at the origin. */
double blwi_atan2(double y, double x);

/* Results too small for a normal double are 0, and those too large are infinite. */
double blwi_exp2(double power);
double blwi_exp(double power);

#endif
