"""Telling the name of a specific technology from any other noun phrase, by a linear probe on the encoder's vectors.

The examples are model-compiled, from many fields, and are embedded at run time so that any encoder will do.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from scipy.special import expit

from techtrend.core.interfaces import Encoder, Vectors

_TECHNOLOGIES = """
    solid-state battery, sodium-ion battery, perovskite solar cell, solid oxide fuel cell, water electrolysis,
    carbon capture, heat pump, wind turbine, wireless charging, supercapacitor, thermal energy storage, smart grid,
    fusion reactor, geothermal drilling, hydraulic fracturing, reverse osmosis, anaerobic digestion,
    plastic recycling, gene editing, CRISPR, mRNA vaccine, monoclonal antibody, CAR-T cell therapy,
    single-cell sequencing, organoid, tissue engineering, microfluidics, biosensor, magnetic resonance imaging,
    ultrasound imaging, surgical robot, glucose monitoring, cochlear implant, deep brain stimulation, coronary stent,
    mass spectrometry, precision fermentation, extreme ultraviolet lithography, atomic layer deposition,
    gate-all-around transistor, FinFET, chiplet, flash memory, magnetoresistive memory, silicon photonics,
    gallium nitride, wafer bonding, micro-LED display, OLED, quantum dot, liquid crystal display, touch screen,
    optical disc, cathode ray tube, inkjet printing, fiber laser, metamaterial, quantum computing,
    quantum key distribution, homomorphic encryption, blockchain, zero-knowledge proof, intrusion detection,
    fingerprint authentication, cloud computing, edge computing, virtual machine, mobile payment,
    software-defined networking, network slicing, massive MIMO, beamforming, satellite communication, 5G, RFID,
    Bluetooth, video compression, noise cancellation, error correction code, relational database, search engine,
    digital twin, support vector machine, random forest, Bayesian inference, genetic algorithm, Kalman filter,
    fuzzy logic, autoencoder, reinforcement learning, transfer learning, knowledge graph, recommender system,
    anomaly detection, face recognition, optical character recognition, sentiment analysis, text summarization,
    image segmentation, optical flow, chatbot, model predictive control, finite element method, topology optimization,
    computational fluid dynamics, 3D printing, injection molding, friction stir welding, laser cutting,
    electrospinning, chemical vapor deposition, carbon fiber composite, graphene, metal-organic framework, hydrogel,
    aerogel, shape memory alloy, smart textile, self-healing concrete, antireflective coating, zeolite catalyst,
    biodegradable polymer, carbon nanotube, electric vehicle, diesel engine, turbocharger,
    continuously variable transmission, adaptive cruise control, airbag, lidar, automotive radar, reusable rocket,
    electric propulsion, exoskeleton, collaborative robot, predictive maintenance, vertical farming, drip irrigation,
    cultured meat, freeze drying, induction cooking, wearable sensor, hearing aid, head-mounted display,
    haptic feedback, holography, hyperspectral imaging, permanent magnet motor, smart home
"""
_OTHERS = """
    upper portion, side wall, outer surface, base plate, connecting rod, support frame, fixing member, through hole,
    mounting bracket, inner cavity, distal end, rotating shaft, cover, housing, groove, spring, valve, tube,
    container, control unit, processing module, storage medium, computer program product, electronic apparatus,
    user terminal, communication module, driving circuit, mobile device, client, host, node, interface, component,
    assembly, platform, input data, output signal, sensor data, status information, target object, reference value,
    threshold, parameter, user input, request message, configuration file, training sample, feature vector,
    time period, image frame, record, high efficiency, low cost, long life, high pressure, room temperature,
    large scale, real time, energy saving, stability, accuracy, safety, strength, scalability, uncertainty, diversity,
    quality, performance, efficacy, toxicity, flow rate, particle size, electric current, thermal conductivity,
    operating condition, fluid, gas, water, oil, light, case study, empirical evaluation, systematic review,
    comparative analysis, new perspective, recent advance, survey, unified framework, novel approach,
    efficient algorithm, theoretical analysis, experimental result, benchmark, workshop, tutorial, editorial,
    special issue, keynote, challenge, future direction, lessons learned, cover story, preparation method,
    manufacturing process, production, application, treatment, measurement, monitoring, design, selection, generation,
    prediction, analysis, optimization, evaluation, modeling, adjustment, installation, release, learning, training,
    search, control, management, recovery, processing, mapping, planning, tracking, synthesis, structure, composition,
    mixture, compound, raw material, layer, element, product, equipment, tool, service, resource, image, video, text,
    word, document, object, scene, shape, model, graph, signal, energy, power, motion, cell, tissue, person, customer,
    operator, child, mouse, human, building, road, environment, real world, indoor space, United States, effect, role,
    impact, mechanism, behavior, relationship, knowledge, context, event, activity, property, problem, adaptive,
    dynamic, hybrid, portable, intelligent, automatic, modular, in vivo, end-to-end, multi-level, data-driven
"""
_PENALTY = 1.0
_STEEPNESS = 4


def chance_of_technology(names: Vectors, encoder: Encoder) -> NDArray[np.floating]:
    """From 0 to 1 for the vector of each name in lower case, by ridge regression on the examples."""
    technologies, others = (
        [example.strip().lower() for example in text.split(",")] for text in (_TECHNOLOGIES, _OTHERS)
    )
    vectors = np.vstack([encoder([*technologies, *others]), names]).astype(float)
    labels = np.r_[np.ones(len(technologies)), -np.ones(len(others))]
    examples, asked = np.split(vectors - vectors[: len(labels)].mean(axis=0), [len(labels)])
    weights = examples.T @ solve(examples @ examples.T + _PENALTY * np.eye(len(labels)), labels, assume_a="pos")
    return expit(_STEEPNESS * asked @ weights)
