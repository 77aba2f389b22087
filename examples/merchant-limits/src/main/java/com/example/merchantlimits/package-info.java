@NullMarked
package com.example.merchantlimits;

import org.jspecify.annotations.NullMarked;
